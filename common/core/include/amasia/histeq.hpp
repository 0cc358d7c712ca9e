#pragma once

#include <cstdint>

#include "amasia/image.hpp"

namespace amasia {

/// Histogram equalization. The lowest level present becomes 0 and the highest 255; a constant image is unchanged.
struct Histeq {
  using Input = std::uint8_t;
  using Output = std::uint8_t;
  static constexpr int kInputs = 1;

  static Size output_size(Size input) { return input; }
};

/// How many pixels have each level, as one row of 256 counts.
struct Histogram {
  using Input = std::uint8_t;
  using Output = std::uint32_t;
  static constexpr int kInputs = 1;

  static Size output_size(Size /*input*/) { return {1, 256}; }
};

}  // namespace amasia
