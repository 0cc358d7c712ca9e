#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "amasia/batch.hpp"
#include "core/operations/bilateral.hpp"

namespace amasia {

/// Both sigmas, folded into one power of two. Between levels that have been multiplied by `scale`, a weight is
/// 2^(spatial (dy^2 + dx^2) - difference^2). It matches Falloff in opencl/bilateral/common.cl.
struct Falloff {
  float spatial;
  float scale;
  float unscale;
};

template <class T>
Falloff falloff_of(const Bilateral<T>& bilateral) {
  // Past these bounds, a sigma changes no result that floats can hold, and their squares could overflow.
  const auto rate = [](double sigma) { return std::sqrt(std::numbers::log2e / 2) / std::clamp(sigma, 1e-9, 1e9); };
  const double spatial = rate(bilateral.sigma_space);
  const auto scale = static_cast<float>(rate(bilateral.sigma_range));
  return {static_cast<float>(-spatial * spatial), scale, 1 / scale};
}

/// Up to here, a thread of a GPU has room for all the rows of a disc.
inline constexpr int kLargestRadiusInRegisters = 4;

/// Whether one image leaves a GPU mostly idle, unless each thread has only a pixel or two.
constexpr bool is_small_for_bilateral(BatchSize size, std::size_t compute_units) {
  return size.frames == 1 && size.frame.pixels() <= 6144 * compute_units;
}

/// How far a disc reaches to either side, `dy` rows from its centre.
constexpr int disc_reach(int radius, int dy) {
  int reach = radius;
  while (reach * reach + dy * dy > radius * radius) --reach;
  return reach;
}

}  // namespace amasia
