#pragma once

#include "amasia/downsample.hpp"
#include "core/arithmetic.hpp"

namespace amasia {

inline constexpr int kLargestFactor = 32;

/// What is left of a frame if one in `factor` rows and columns is kept.
constexpr Size downsampled(Size input, int factor) {
  const auto step = static_cast<std::size_t>(factor);
  return {ceil_div(input.rows, step), ceil_div(input.cols, step)};
}

}  // namespace amasia
