#pragma once

#include "amasia/downsample.hpp"

namespace amasia {

inline constexpr int kLargestFactor = 32;
inline constexpr double kLargestSigma = 32;

}  // namespace amasia
