#pragma once

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/operations/srad.hpp"
#include "core/plans/whole_call.hpp"

namespace amasia {

/// How many groups share the rows of a frame's region, where the plain variants add it up.
inline std::size_t summing_groups(const Srad& srad, Size frame, WholeCall& call) {
  constexpr std::size_t kEnoughGroups = 1024;
  constexpr std::size_t kMostPixels = 16384;  // for each, so that a few of a call's frames also fill the device
  const Size region = size_of(region_of(srad, frame));
  const std::size_t wanted =
      std::max(ceil_div(kEnoughGroups, call.size_with(frame).frames), region.pixels() / kMostPixels);
  return std::min({wanted, region.rows, kEnoughGroups});
}

}  // namespace amasia
