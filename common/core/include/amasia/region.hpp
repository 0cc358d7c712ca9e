#pragma once

#include <cstddef>

#include "amasia/image.hpp"

namespace amasia {

/// A rectangle of pixels. All four bounds are inclusive.
struct Region {
  std::size_t first_row = 0;
  std::size_t last_row = 0;
  std::size_t first_col = 0;
  std::size_t last_col = 0;
};

}  // namespace amasia
