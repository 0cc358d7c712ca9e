#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// What one iteration of SRAD needs to know about the region. With the gain q0^2 (1 + q0^2) divided out, no product of
/// a large q0 and a large J can overflow.
SHARED_STRUCT(Diffusion) {
  float mean;            ///< the pivot for the next sums
  float edge_weight;     ///< 8 / gain
  float speckle_weight;  ///< q0^4 / gain
  float step;            ///< lambda / 4, or 0 if the region is constant, or NaN if its sums overflowed
};

SHARED_FUNCTION Diffusion diffusion_for(float mean, float q0_squared, float lambda) {
  const float faintest_speckle = 1e-18F;  // below this, no pixel would move by a bit
  const Diffusion none = {mean, 1, 1, 0};
  if (q0_squared < faintest_speckle) return none;
  const float share = 1 / (1 + q0_squared);
  const float nan_unless_finite = 0 * q0_squared;
  const Diffusion diffusion = {mean, 8 * share / q0_squared, q0_squared * share, lambda / 4 + nan_unless_finite};
  return diffusion;
}

SHARED_END
