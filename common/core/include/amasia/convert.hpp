#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Changes the sample type, as kWhite (v - low) / (high - low). A float result is not clamped. An integer one is
/// rounded half up and clamped, and NaN gives 0. The default window keeps every level that the output can hold.
template <class From, class To>
struct Convert {
  using Input = From;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample, To>;

  static constexpr double kWhite = std::is_same_v<To, std::uint16_t> ? 65535 : 255;

  double low = 0;        ///< the value that becomes 0
  double high = kWhite;  ///< the value that becomes white; below `low`, it gives a negative image
};

}  // namespace amasia
