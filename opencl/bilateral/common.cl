// What both variants use. Sample is uchar or float, and the disc has RADIUS.

#define IS_FLOAT (sizeof(Sample) == 4)

// It matches Falloff in common/core/kernels/bilateral_math.hpp, which describes it.
typedef struct {
  float spatial, scale, unscale;
} Falloff;

INLINE bool is_in_disc(int dy, int dx) { return dy * dy + dx * dx <= RADIUS * RADIUS; }

// How far the disc reaches to either side, `dy` rows from its centre.
INLINE int disc_reach(int dy) {
  int reach = RADIUS;
  while (!is_in_disc(dy, reach)) --reach;
  return reach;
}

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
  if (!IS_FLOAT) return difference;
  return level == centre ? 0 : fabs(difference) > FLT_MAX ? copysign(FLT_MAX, difference) : difference;
}

#define BOUNDED(scaled) (!IS_FLOAT ? (scaled) : fabs(scaled) > 0x1p28f ? 0x1p28f : (scaled))

// `pull` is the sum of the weighted differences from the centre. A float starts from the pixel itself, which so stays
// exactly as it is if nothing pulls.
INLINE float mean_of(float pixel, float scaled_centre, float pull, float weights, Falloff falloff) {
  const float shift = HAS_PTX ? native_divide(pull, weights) : pull / weights;
  return IS_FLOAT ? pixel + shift * falloff.unscale : (scaled_centre + shift) * falloff.unscale;
}
