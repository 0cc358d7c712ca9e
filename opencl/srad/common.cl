// What both variants use. GROUP is the size of a work-group that sums, 1 or a multiple of 16.

kernel void extract(global const float* in, Layout from, global float* j, Layout to) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) j[at(to, y, x)] = exp(in[at(from, y, x)] / 255);
}

kernel void compress(global const float* j, Layout from, global float* out, Layout to) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) out[at(to, y, x)] = 255 * log(j[at(from, y, x)]);
}

// What one iteration needs to know about the region.
typedef struct {
  float mean;       // the pivot for the next sums
  float gain;       // q0^2 (1 + q0^2)
  float q0_fourth;  // q0^4
  float step;       // lambda / 4, or 0 if the region is constant
} Diffusion;

// `sums` adds up each pixel's offset from `pivot`, and its square. Float sums of the pixels themselves would lose the
// variance.
INLINE Diffusion diffusion_from(float2 sums, float pixels, float pivot, float lambda) {
  const float shift = sums.x / pixels;
  const float mean = pivot + shift;
  const float q0_squared = (sums.y / pixels - shift * shift) / (mean * mean);
  // Below this, q0^4 would underflow, and no pixel would move by a bit anyway.
  if (q0_squared < 1e-18f) return (Diffusion){mean, 1, 1, 0};
  return (Diffusion){mean, q0_squared * (1 + q0_squared), q0_squared * q0_squared, lambda / 4};
}

// Defines the coefficient c for floats or their vectors. Clearing q^2 of its fractions leaves a single division.
#define DEFINE_COEFFICIENT(name, Real, divide)                                                              \
  INLINE Real name(Diffusion diffusion, Real centre, Real north, Real south, Real west, Real east) {        \
    const Real dn = north - centre;                                                                         \
    const Real ds = south - centre;                                                                         \
    const Real dw = west - centre;                                                                          \
    const Real de = east - centre;                                                                          \
    const Real gradient = dn * dn + ds * ds + dw * dw + de * de;                                            \
    const Real laplacian = dn + ds + dw + de;                                                               \
    const Real around = 4 * centre + laplacian;                                                             \
    const Real around_squared = around * around;                                                            \
    const Real denominator = 8 * gradient + (diffusion.q0_fourth * around_squared - laplacian * laplacian); \
    const Real c = divide(diffusion.gain * around_squared, denominator);                                    \
    return c < 1 ? c : 1;                                                                                   \
  }

#define DIVIDE(a, b) ((a) / (b))

// A tree of fixed shape, so that every run adds in the same order. All of the group calls it, and gets the sum.
INLINE float2 sum_group(float2 own, local float2* sums) {
  const uint item = get_local_id(0);
  if (GROUP == 1) return own;
  // Two levels, and so two barriers.
  const int branches = 16;
  sums[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < branches) {
#pragma unroll
    for (int i = branches; i < GROUP; i += branches) own += sums[item + i];
    sums[item] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float2 total = 0;
#pragma unroll
  for (int i = 0; i < branches; ++i) total += sums[i];
  return total;
}

INLINE float2 sum_list(global const float2* list, uint count, local float2* sums) {
  float2 own = 0;
  for (uint i = get_local_id(0); i < count; i += GROUP) own += list[i];
  return sum_group(own, sums);
}
