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

// `pull` is the sum of the weighted differences from the centre.
INLINE float mean_of(float centre, float pull, float weights, Falloff falloff) {
  return (centre + (HAS_PTX ? native_divide(pull, weights) : pull / weights)) * falloff.unscale;
}
