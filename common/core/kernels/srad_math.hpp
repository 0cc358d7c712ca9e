// SRAD's arithmetic in float32, for the C++ and CUDA variants. The reference does not use it.

#pragma once

#include <limits>

namespace amasia {

/// The variants keep J times this. A power of two changes no result, and leaves high levels room for their squares.
inline constexpr float kSradScale = 0x1p-9F;

// Beyond these levels, the squares leave the range of a float. Such a frame's output is NaN.
inline constexpr float kLeastSradLevel = -9000;
inline constexpr float kLargestSradLevel = 10900;

constexpr bool is_srad_level(float level) { return level >= kLeastSradLevel && level <= kLargestSradLevel; }

/// Sums over the region of each pixel's offset from a pivot near the mean. Float sums of the pixels themselves would
/// lose the variance.
template <class Real>
struct Moments {
  Real sum = 0;
  Real squares = 0;

  constexpr void add(Real offset) {
    sum += offset;
    squares += offset * offset;
  }
  friend constexpr Moments operator+(Moments a, Moments b) { return {a.sum + b.sum, a.squares + b.squares}; }
};

/// Kahan's summation, for more terms than a float could add up by itself.
struct LongSum {
  Moments<float> total;
  Moments<float> lost;

  constexpr void add(Moments<float> term) {
    const Moments<float> owed = term + lost;
    const Moments<float> next = total + owed;
    lost = {owed.sum - (next.sum - total.sum), owed.squares - (next.squares - total.squares)};
    total = next;
  }
};

/// What one iteration needs to know about the region. With the gain q0^2 (1 + q0^2) divided out, no product of a large
/// q0 and a large J can overflow.
struct Diffusion {
  float mean;            ///< the pivot for the next sums
  float edge_weight;     ///< 8 / gain
  float speckle_weight;  ///< q0^4 / gain
  float step;            ///< lambda / 4, or 0 if the region is constant, or NaN if its sums overflowed

  template <class Real>
  static constexpr Diffusion from(Moments<Real> moments, Real count, float pivot, float lambda) {
    const Real shift = moments.sum / count;
    const auto mean = static_cast<float>(pivot + shift);
    const auto q0_squared = static_cast<float>((moments.squares / count - shift * shift) / mean / mean);
    // Below this, no pixel would move by a bit.
    constexpr float kFaintestSpeckle = 1e-18F;
    if (q0_squared < kFaintestSpeckle) return {mean, 1, 1, 0};
    const bool is_finite = q0_squared <= std::numeric_limits<float>::max();
    const float share = 1 / (1 + q0_squared);
    return {mean, 8 * share / q0_squared, q0_squared * share,
            is_finite ? lambda / 4 : std::numeric_limits<float>::quiet_NaN()};
  }

  struct Ratio {
    float numerator, denominator;
  };

  /// The coefficient c, before it is capped at 1. Clearing q^2 of its fractions leaves a single division.
  [[nodiscard]] constexpr Ratio coefficient(float centre, float north, float south, float west, float east) const {
    const float dn = north - centre;
    const float ds = south - centre;
    const float dw = west - centre;
    const float de = east - centre;
    const float gradient = dn * dn + ds * ds + dw * dw + de * de;
    const float laplacian = dn + ds + dw + de;
    const float around = 4 * centre + laplacian;
    const float around_squared = around * around;
    return {around_squared,
            edge_weight * (gradient - 0.125F * laplacian * laplacian) + speckle_weight * around_squared};
  }
};

}  // namespace amasia
