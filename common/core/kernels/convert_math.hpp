// Convert's arithmetic in float32, for every backend. The reference does not use it.

#pragma once

#include <cstdint>
#include <type_traits>

#include "amasia/convert.hpp"

namespace amasia {

/// Adding this and truncating rounds half up. Adding 0.5 would also take 0.49999997 to 1.
inline constexpr float kJustUnderHalf = 0.49999997F;

/// level = (value - origin) * scale - remainder. Subtracting first keeps a narrow window accurate however far it is
/// from 0. Fusing the multiplication with the last subtraction does no harm.
struct Window {
  float origin;     ///< the float nearest to `low`
  float scale;      ///< 255 / (high - low)
  float remainder;  ///< in levels, how far `low` is beyond the origin

  template <class To>
  [[nodiscard]] constexpr To convert(float value) const {
    const float level = (value - origin) * scale - remainder;
    if constexpr (std::is_same_v<To, float>) {
      return level;
    } else {
      const float positive = level > 0 ? level : 0;  // NaN too gives 0
      return static_cast<To>(static_cast<int>((positive < 255 ? positive : 255) + kJustUnderHalf));
    }
  }
};

template <class From, class To>
constexpr Window window_of(const Convert<From, To>& convert) {
  const double scale = 255 / (convert.high - convert.low);
  const auto origin = static_cast<float>(convert.low);
  return {origin, static_cast<float>(scale), static_cast<float>((convert.low - origin) * scale)};
}

}  // namespace amasia
