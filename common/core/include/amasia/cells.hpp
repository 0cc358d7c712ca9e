#pragma once

#include <cstdint>

#include "amasia/measure.hpp"

namespace amasia {

/// Finds and measures bright objects on an uneven background. It is a chain of Median, Morphology's tophat, Otsu, Label
/// with 8 neighbours, and Measure with the input's own intensities.
struct Cells {
  using Input = std::uint16_t;
  template <class Sample>
  using Ports = ports::List<ports::In<Sample>, ports::TableOut<Object>>;

  int aperture = 3;     ///< of the median: an odd number from 3 to 101
  int background = 31;  ///< the tophat's aperture, which must be wider than the objects: an odd number from 1 to 255
};

}  // namespace amasia
