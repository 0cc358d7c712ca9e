#pragma once

#include <cstdint>

#include "amasia/object.h"
#include "amasia/ports.hpp"
#include "amasia/table.hpp"

namespace amasia {

/// A table with an Object for each label other than 0 in each frame, sorted by frame and label. Labels need not be
/// consecutive or connected. They go up to 2^24, or to the frame's number of pixels if that is more.
///
/// Plan<Measure> takes labels alone. Plan<Measure, T> takes 8-bit or 16-bit intensities after them.
struct Measure {
  using Input = std::uint32_t;
  using Labels = ports::In<std::uint32_t, Port::Meaning::labels>;
  template <class Sample>
  using Ports = std::conditional_t<std::is_same_v<Sample, Input>, ports::List<Labels, ports::TableOut<Object>>,
                                   ports::List<Labels, ports::In<Sample>, ports::TableOut<Object>>>;
};

}  // namespace amasia
