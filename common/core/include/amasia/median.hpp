#pragma once

#include <cstdint>

#include "amasia/image.hpp"

namespace amasia {

/// The middle level of the square around each pixel, with replicated borders.
struct Median {
  using Input = std::uint8_t;
  using Output = std::uint8_t;
  static constexpr int kInputs = 1;

  int aperture = 5;  ///< the square's side: 3, 5 or 7

  [[nodiscard]] Size output_size(Size input) const;
};

}  // namespace amasia
