// A colour image is an image whose rows hold the samples of each pixel in turn. So it has `channels` times as many
// columns as pixels in a row.

#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Tells a Plan that its images have 1 to 4 interleaved channels. Each comes out as it would alone.
struct Channels {
  int count = 1;
};

/// 0.299 R + 0.587 G + 0.114 B, in the input's type. Integers are exact, and round half up. A fourth channel is
/// ignored, and so is the second of two.
struct Grey {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::List<ports::In<Sample, Port::Meaning::colours>, ports::Out<Sample>>;

  int channels = 3;  ///< 1 to 4
};

}  // namespace amasia
