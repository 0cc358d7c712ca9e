// Convert's arithmetic in float32, for every backend. The reference does not use it.

#pragma once

#include <cstdint>

#include "amasia/convert.hpp"
#include "core/shared/level_window.h"

namespace amasia {

/// Adding this and truncating rounds half up. Adding 0.5 would also take 0.49999997 to 1.
inline constexpr float kJustUnderHalf = 0.49999997F;

constexpr float level_in(LevelWindow window, float value) {
  return (value - window.origin) * window.scale - window.remainder;
}

template <class To>
constexpr To converted(LevelWindow window, float value) = delete;

template <>
constexpr float converted<float>(LevelWindow window, float value) {
  return level_in(window, value);
}

template <>
constexpr std::uint8_t converted<std::uint8_t>(LevelWindow window, float value) {
  const float level = level_in(window, value);
  const float positive = level > 0 ? level : 0;  // NaN too gives 0
  return static_cast<std::uint8_t>(static_cast<int>((positive < 255 ? positive : 255) + kJustUnderHalf));
}

template <class From, class To>
constexpr LevelWindow window_of(const Convert<From, To>& convert) {
  const double scale = 255 / (convert.high - convert.low);
  const auto origin = static_cast<float>(convert.low);
  return {origin, static_cast<float>(scale), static_cast<float>((convert.low - origin) * scale)};
}

}  // namespace amasia
