// Canny's arithmetic in integers, for the variants. The reference does not use it.

#pragma once

#include <algorithm>
#include <cstdint>

#include "amasia/canny.hpp"

namespace amasia {

/// Thresholds in the units of the magnitude: squared for L2.
struct Thresholds {
  std::uint32_t low;
  std::uint32_t high;
  bool l2;

  [[nodiscard]] constexpr std::uint32_t magnitude(int gx, int gy) const {
    if (l2) return static_cast<std::uint32_t>(gx * gx) + static_cast<std::uint32_t>(gy * gy);
    return static_cast<std::uint32_t>((gx < 0 ? -gx : gx) + (gy < 0 ? -gy : gy));
  }
};

inline Thresholds thresholds_of(const CannyFromGradients& canny) {
  const auto convert = [&](double threshold) {
    const double capped = std::min(threshold, canny.l2 ? 32767.0 : 65536.0);
    return static_cast<std::uint32_t>(canny.l2 ? capped * capped : capped);
  };
  return {convert(std::min(canny.low, canny.high)), convert(std::max(canny.low, canny.high)), canny.l2};
}

inline Thresholds thresholds_of(const Canny& canny) {
  const double scale = canny.aperture == 7 ? 1.0 / 16 : 1;
  return thresholds_of(CannyFromGradients{canny.low * scale, canny.high * scale, canny.l2});
}

/// The binomial coefficient, and 0 where there is none.
constexpr int choose(int n, int k) {
  int ways = k < 0 || k > n ? 0 : 1;
  for (int i = 1; i <= k; ++i) ways = ways * (n + 1 - i) / i;
  return ways;
}

/// A gradient filter's taps, from the left or the top.
struct GradientTaps {
  int smoothing[7]{};
  int derivative[7]{};

  constexpr explicit GradientTaps(int aperture) {
    for (int i = 0; i < aperture; ++i) {
      smoothing[i] = choose(aperture - 1, i);
      derivative[i] = choose(aperture - 2, i - 1) - choose(aperture - 2, i);
    }
  }
};

/// At aperture 7 the sum is divided by 16, rounding half to even, so that it fits 16 bits.
constexpr int scaled_gradient(int sum, int aperture) { return aperture == 7 ? (sum + 7 + (sum >> 4 & 1)) >> 4 : sum; }

// tan(22.5 degrees) and tan(67.5 degrees), in 32768ths.
inline constexpr std::uint32_t kShallow = 13573;
inline constexpr std::uint32_t kSteep = 79109;

/// Whether `m(0, 0)` is a maximum along the gradient, where `m(dy, dx)` is the magnitude at that offset.
template <class Magnitudes>
constexpr bool is_local_maximum(int gx, int gy, const Magnitudes& m) {
  const auto across = static_cast<std::uint32_t>(gx < 0 ? -gx : gx);
  const auto down = static_cast<std::uint32_t>(gy < 0 ? -gy : gy) << 15;
  const bool horizontal = down < kShallow * across;
  const bool vertical = down > kSteep * across;
  const bool falling = (gx ^ gy) >= 0;
  const std::uint32_t diagonal_before = falling ? m(-1, -1) : m(-1, 1);
  const std::uint32_t diagonal_after = falling ? m(1, 1) : m(1, -1);
  const std::uint32_t straight_before = horizontal ? m(0, -1) : m(-1, 0);
  const std::uint32_t straight_after = horizontal ? m(0, 1) : m(1, 0);
  // A tie with the second neighbour is allowed, except on a diagonal.
  const bool straight = horizontal || vertical;
  return (m(0, 0) > (straight ? straight_before : diagonal_before)) &
         (m(0, 0) >= (straight ? straight_after : diagonal_after + 1));
}

/// The plain variants' map of pixels.
inline constexpr int kNoEdge = 0;
inline constexpr int kWeakEdge = 1;
inline constexpr int kSureEdge = 2;

}  // namespace amasia
