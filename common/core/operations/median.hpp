#pragma once

#include "amasia/median.hpp"

namespace amasia {

inline constexpr int kWidestMedian = 101;

}  // namespace amasia
