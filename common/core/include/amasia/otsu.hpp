#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Otsu's threshold: the level that best parts each frame's pixels into dark and bright. The mask is 255 above it, and
/// 0 elsewhere. A second output, if given, gets each frame's level.
struct Otsu {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::List<ports::In<Sample>, ports::Out<std::uint8_t>, ports::Optional<ports::ValueOut<Sample>>>;
};

}  // namespace amasia
