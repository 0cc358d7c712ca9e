// Convert's arithmetic in float32, for every backend. The reference does not use it.

#pragma once

#include <cstdint>
#include <limits>

#include "core/kernels/one_of.hpp"
#include "core/operations/convert.hpp"
#include "core/shared/level_window.h"

namespace amasia {

/// Adding this and truncating rounds half up. Adding 0.5 would also take 0.49999997 to 1.
inline constexpr float kJustUnderHalf = 0.49999997F;

constexpr float level_in(LevelWindow window, float value) {
  return (value - window.origin) * window.scale - window.remainder;
}

template <OneOf<std::uint8_t, std::uint16_t, float> To>
constexpr To converted(LevelWindow window, float value) {
  const float level = level_in(window, value);
  if constexpr (std::is_integral_v<To>) {
    constexpr float kWhite = std::numeric_limits<To>::max();
    const float positive = level > 0 ? level : 0;  // NaN too gives 0
    return static_cast<To>(static_cast<int>((positive < kWhite ? positive : kWhite) + kJustUnderHalf));
  } else {
    return level;
  }
}

template <class From, class To>
constexpr LevelWindow window_of(const Convert<From, To>& convert) {
  const double scale = convert.kWhite / (convert.high - convert.low);
  const auto origin = static_cast<float>(convert.low);
  return {origin, static_cast<float>(scale), static_cast<float>((convert.low - origin) * scale)};
}

}  // namespace amasia
