#pragma once

#include "algorithms/algorithm.hpp"
#include "amasia/srad.hpp"

namespace amasia {

Algorithm describe_srad();
Image<float> srad_reference(const Srad& srad, ImageView<const float> input);

/// The region of interest, or the whole image if there is none.
Region region_of(const Srad& srad, Size size);

inline Size size_of(const Region& region) {
  return {region.last_row - region.first_row + 1, region.last_col - region.first_col + 1};
}

}  // namespace amasia
