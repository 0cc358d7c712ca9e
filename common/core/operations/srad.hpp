#pragma once

#include "amasia/srad.hpp"
#include "core/operations/regions.hpp"

namespace amasia {

/// The region of interest, or the whole image if there is none.
inline Region region_of(const Srad& srad, Size size) { return srad.roi.value_or(whole_of(size)); }

}  // namespace amasia
