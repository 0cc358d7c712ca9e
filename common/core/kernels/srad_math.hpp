// SRAD's arithmetic in float32, for the C++ and CUDA variants. The reference does not use it.

#pragma once

#include "core/shared/diffusion.h"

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

template <class Real>
constexpr Diffusion diffusion_from(Moments<Real> moments, Real count, float pivot, float lambda) {
  const Real shift = moments.sum / count;
  const auto mean = static_cast<float>(pivot + shift);
  return diffusion_for(mean, static_cast<float>((moments.squares / count - shift * shift) / mean / mean), lambda);
}

struct Coefficient {
  float numerator, denominator;
};

/// The coefficient c, before it is capped at 1. Clearing q^2 of its fractions leaves a single division.
constexpr Coefficient coefficient_at(const Diffusion& diffusion, float centre, float north, float south, float west,
                                     float east) {
  const float dn = north - centre;
  const float ds = south - centre;
  const float dw = west - centre;
  const float de = east - centre;
  const float gradient = dn * dn + ds * ds + dw * dw + de * de;
  const float laplacian = dn + ds + dw + de;
  const float around = 4 * centre + laplacian;
  const float around_squared = around * around;
  return {around_squared, diffusion.edge_weight * (gradient - 0.125F * laplacian * laplacian) +
                              diffusion.speckle_weight * around_squared};
}

}  // namespace amasia
