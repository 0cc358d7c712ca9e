#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Numbers the connected components of the foreground 1, 2, 3, ... in the raster order of their first pixels. The
/// background gets 0. Each frame of a batch starts again from 1. A second output, if given, gets each frame's number of
/// components.
struct Label {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::List<ports::In<Sample, Port::Meaning::mask>, ports::Out<std::uint32_t, Port::Meaning::labels>,
                            ports::Optional<ports::ValueOut<std::uint32_t, Port::Meaning::counts>>>;

  Level threshold = 0;   ///< within the samples' range. Pixels above it are the foreground, and NaN is not
  int connectivity = 8;  ///< 4, or 8 to join pixels that touch at a corner
};

}  // namespace amasia
