#pragma once

#include "core/planning/otsu_stages.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/groups.hpp"

namespace amasia::openmp {

#include "core/groups/otsu_search.h"

/// For otsu_stages(), in both variants.
template <class T>
auto level_finder(Team team) {
  return [team](const Surface& counts, Piece<Split> splits, const Surface& levels) {
    using Parts = OtsuParts<T>;
    team.share_frames(counts.frames, [&](std::size_t frame, std::size_t /*thread*/) {
      const Search search = search_of(batch_of<const unsigned>(counts).frame(frame).data, Parts::kLevels, Parts::kCount,
                                      splits.get(), frame);
      Split rival{};
      for (unsigned part = 0; part < Parts::kCount; ++part) sum_part(&search, part, nullptr);
      for (unsigned part = 0; part < Parts::kCount; ++part) search_part(&search, part, nullptr, &rival);
      *batch_of<T>(levels).frame(frame).data = static_cast<T>(best_level(&search, &rival));
    });
  };
}

}  // namespace amasia::openmp
