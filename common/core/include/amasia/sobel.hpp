#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// The 3x3 gradient magnitude, min(255, floor(sqrt(gx^2 + gy^2))), with 0 in the outermost rows and columns.
struct Sobel {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample>;
};

}  // namespace amasia
