#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// The least or the greatest level of the square around each pixel, and what is made of those. Borders are replicated,
/// and NaN sorts above infinity.
struct Morphology {
  enum Operation : std::uint8_t {
    erode,     ///< the least
    dilate,    ///< the greatest
    open,      ///< erode, and then dilate
    close,     ///< dilate, and then erode
    tophat,    ///< the input less its opening: what is bright and narrower than the square
    blackhat,  ///< the closing less the input
  };

  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample>;

  Operation operation = erode;
  int aperture = 15;  ///< the square's side: an odd number from 1 to 255
};

}  // namespace amasia
