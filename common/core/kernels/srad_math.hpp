// SRAD's arithmetic in float32, for the C++ and CUDA variants. The reference does not use it.

#pragma once

namespace amasia {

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

/// What one iteration needs to know about the region.
struct Diffusion {
  float mean;       ///< the pivot for the next sums
  float gain;       ///< q0^2 (1 + q0^2)
  float q0_fourth;  ///< q0^4
  float step;       ///< lambda / 4, or 0 if the region is constant

  template <class Real>
  static constexpr Diffusion from(Moments<Real> moments, Real count, float pivot, float lambda) {
    const Real shift = moments.sum / count;
    const Real mean = pivot + shift;
    const auto q0_squared = static_cast<float>((moments.squares / count - shift * shift) / (mean * mean));
    // Below this, q0^4 would underflow, and no pixel would move by a bit anyway.
    constexpr float kFaintestSpeckle = 1e-18F;
    if (q0_squared < kFaintestSpeckle) return {static_cast<float>(mean), 1, 1, 0};
    return {static_cast<float>(mean), q0_squared * (1 + q0_squared), q0_squared * q0_squared, lambda / 4};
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
    return {gain * around_squared, 8 * gradient - laplacian * laplacian + q0_fourth * around_squared};
  }
};

}  // namespace amasia
