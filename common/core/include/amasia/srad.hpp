#pragma once

#include <optional>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"
#include "amasia/region.hpp"

namespace amasia {

/// Speckle-reducing anisotropic diffusion (Yu and Acton, 2002). A frame with a level that is not finite, or is outside
/// -9000 to 10900, comes out as NaN in every pixel. So may a large region with levels above 10000.
struct Srad {
  using Input = float;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample>;

  int iterations = 100;         ///< 0 or more
  double lambda = 0.5;          ///< the step: above 0, and at most 1
  std::optional<Region> roi{};  ///< where the speckle is measured; the whole image if empty
};

}  // namespace amasia
