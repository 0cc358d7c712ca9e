#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Histogram equalization. The lowest level present becomes 0 and the highest 255; a constant image is unchanged.
struct Histeq {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample>;
};

/// How many pixels have each level, as one row of 256 counts, or of 65536 for 16 bits.
struct Histogram {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::List<ports::In<Sample>, ports::RowOut<std::uint32_t>>;
};

}  // namespace amasia
