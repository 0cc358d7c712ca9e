#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Smoothing that keeps edges: the mean of the disc around each pixel, in which a neighbour counts less the further
/// away it is, and the more its level differs. Borders are replicated.
template <class T>
struct Bilateral {
  using Input = T;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample>;

  int radius = 4;           ///< of the disc, 1 to 15
  double sigma_space = 3;   ///< in pixels, above 0
  double sigma_range = 30;  ///< in the samples' unit, above 0
};

}  // namespace amasia
