#pragma once

#include <cmath>

namespace amasia {

/// For references: the order of numpy.sort.
inline constexpr auto kSortsBefore = [](auto a, auto b) { return a < b || (std::isnan(b) && !std::isnan(a)); };

}  // namespace amasia
