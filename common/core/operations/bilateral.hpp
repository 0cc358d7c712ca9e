#pragma once

#include "amasia/bilateral.hpp"

namespace amasia {

inline constexpr int kLargestBilateralRadius = 15;

}  // namespace amasia
