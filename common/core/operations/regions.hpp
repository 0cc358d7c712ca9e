#pragma once

#include "amasia/region.hpp"

namespace amasia {

inline Region whole_of(Size frame) { return {0, frame.rows - 1, 0, frame.cols - 1}; }

inline Size size_of(const Region& region) {
  return {region.last_row - region.first_row + 1, region.last_col - region.first_col + 1};
}

}  // namespace amasia
