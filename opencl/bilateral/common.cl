// What both variants use. The disc has RADIUS.

#include "core/shared/falloff.h"

#if !SAMPLE_IS_U8 && !SAMPLE_IS_U16 && !SAMPLE_IS_F32
#error "the bilateral filter cannot take this type"
#endif

INLINE bool is_in_disc(int dy, int dx) { return dy * dy + dx * dx <= RADIUS * RADIUS; }

// `spatial` is the exponent for a difference of 0.
INLINE float weight_of(float difference, float spatial) {
  float weight = spatial - difference * difference;
#if HAS_PTX
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(weight) : "f"(weight));
  return weight;
#else
  return exp2(weight);
#endif
}

// See finite_difference() and scaled_level() in common/core/kernels/bilateral_math.hpp.
INLINE float finite_difference(float level, float centre) {
  const float difference = level - centre;
  if (!SAMPLE_IS_F32) return difference;
  return level == centre ? 0 : fabs(difference) > FLT_MAX ? copysign(FLT_MAX, difference) : difference;
}

#define BOUNDED(scaled) (!SAMPLE_IS_F32 ? (scaled) : fabs(scaled) > 0x1p28f ? 0x1p28f : (scaled))

// `pull` is the sum of the weighted differences from the centre. A float starts from the pixel itself, which so stays
// exactly as it is if nothing pulls.
INLINE float mean_of(float pixel, float scaled_centre, float pull, float weights, Falloff falloff) {
  const float shift = HAS_PTX ? native_divide(pull, weights) : pull / weights;
  return SAMPLE_IS_F32 ? pixel + shift * falloff.unscale : (scaled_centre + shift) * falloff.unscale;
}
