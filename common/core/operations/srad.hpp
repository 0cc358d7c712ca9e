#pragma once

#include "amasia/srad.hpp"

namespace amasia {

/// The region of interest, or the whole image if there is none.
inline Region region_of(const Srad& srad, Size size) {
  return srad.roi.value_or(Region{0, size.rows - 1, 0, size.cols - 1});
}

inline Size size_of(const Region& region) {
  return {region.last_row - region.first_row + 1, region.last_col - region.first_col + 1};
}

}  // namespace amasia
