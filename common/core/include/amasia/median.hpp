#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// The middle level of the square around each pixel, with replicated borders. NaN sorts above infinity.
struct Median {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample>;

  int aperture = 5;  ///< the square's side: an odd number from 3 to 101
};

}  // namespace amasia
