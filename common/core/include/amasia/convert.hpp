#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Changes the sample type, as 255 (v - low) / (high - low). A float result is not clamped. An 8-bit one is rounded
/// half up and clamped, and NaN gives 0. The default window keeps every level exactly.
template <class From, class To>
struct Convert {
  using Input = From;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample, To>;

  double low = 0;     ///< the value that becomes 0
  double high = 255;  ///< the value that becomes 255; below `low`, it gives a negative image
};

}  // namespace amasia
