#pragma once

#include <cstdint>

#include "amasia/image.hpp"

namespace amasia {

/// The 3x3 gradient magnitude, min(255, floor(sqrt(gx^2 + gy^2))), with 0 in the outermost rows and columns.
struct Sobel {
  using Input = std::uint8_t;
  using Output = std::uint8_t;
  static constexpr int kInputs = 1;

  static Size output_size(Size input) { return input; }
};

}  // namespace amasia
