#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

#include "core/operations/bilateral.hpp"
#include "core/shared/falloff.h"

namespace amasia {

template <class T>
Falloff falloff_of(const Bilateral<T>& bilateral) {
  const auto rate = [](double sigma) { return std::sqrt(std::numbers::log2e / 2) / sigma; };
  // Past these bounds, a sigma changes no weight between whole numbers, and their squares could overflow.
  const auto for_integers = [&](double sigma) { return rate(std::clamp(sigma, 1e-9, 1e9)); };
  const double spatial = for_integers(bilateral.sigma_space);
  const double scale = std::is_integral_v<T> ? for_integers(bilateral.sigma_range)
                                             : rate(std::clamp(bilateral.sigma_range, 1e-38, 1e45));
  return {static_cast<float>(-spatial * spatial), static_cast<float>(scale),
          static_cast<float>(1 / std::max(scale, 1e-38))};
}

/// A neighbour less the centre. It stays finite, so that a neighbour without weight adds nothing.
template <class T>
constexpr float finite_difference(float level, float centre) {
  if constexpr (std::is_integral_v<T>) return level - centre;
  constexpr float kLargest = std::numeric_limits<float>::max();
  return level == centre ? 0 : std::clamp(level - centre, -kLargest, kLargest);
}

/// The tuned kernels scale each level once. Beyond this, two floats that differ have no weight, and two that are equal
/// do not pull. So all of them can share one value, which keeps a no-data value's differences small and finite.
inline constexpr float kFarthestScaled = 0x1p28F;

template <class T>
constexpr float scaled_level(T level, float scale) {
  const float scaled = static_cast<float>(level) * scale;
  if constexpr (std::is_integral_v<T>) return scaled;
  return std::abs(scaled) > kFarthestScaled ? kFarthestScaled : scaled;
}

}  // namespace amasia
