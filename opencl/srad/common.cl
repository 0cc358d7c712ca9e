// What both variants use. It follows common/core/kernels/srad_math.hpp, which gives the reasons.

#include "core/shared/diffusion.h"

// A work-item of a CPU takes a vector of pixels, since a driver's exp() and log() keep it from making its own.
#if IS_CPU
#define Levels float16
#define AT_ONCE 16
#define LOAD_LEVELS(image, layout, y, x) LOAD_REPLICATED(float, image + at(layout, y, 0), x, layout.cols)
#define STORE_LEVELS(levels, image, layout, y, x) STORE_FIRST(float, levels, image + at(layout, y, x), layout.cols - x)
#define ALL all
#else
#define Levels float
#define AT_ONCE 1
#define LOAD_LEVELS(image, layout, y, x) image[at(layout, y, x)]
#define STORE_LEVELS(levels, image, layout, y, x) image[at(layout, y, x)] = levels
#define ALL
#endif

kernel void extract(global const float* in, Layout from_batch, global float* j, Layout to_batch, float least_level,
                    float largest_level, float scale, global uint* is_out_of_range) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0) * AT_ONCE;
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  const Levels levels = LOAD_LEVELS(in, from, y, x);
  if (!ALL(levels >= least_level && levels <= largest_level)) is_out_of_range[own_frame_index()] = 1;
  STORE_LEVELS(exp(levels / 255) * scale, j, to, y, x);
}

kernel void compress(global const float* j, Layout from_batch, global float* out, Layout to_batch, float scale,
                     global const uint* is_out_of_range) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0) * AT_ONCE;
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  const Levels levels = 255 * log(LOAD_LEVELS(j, from, y, x) * (1 / scale));
  STORE_LEVELS(is_out_of_range[own_frame_index()] ? (Levels)NAN : levels, out, to, y, x);
}

// `sums` adds up each pixel's offset from `pivot`, and its square. Float sums of the pixels themselves would lose the
// variance.
INLINE Diffusion diffusion_from(float2 sums, float pixels, float pivot, float lambda) {
  const float shift = sums.x / pixels;
  const float mean = pivot + shift;
  return diffusion_for(mean, (sums.y / pixels - shift * shift) / mean / mean, lambda);
}

// Defines the coefficient c for floats or their vectors. Clearing q^2 of its fractions leaves a single division.
#define DEFINE_COEFFICIENT(name, Real, capped_ratio)                                                 \
  INLINE Real name(Diffusion diffusion, Real centre, Real north, Real south, Real west, Real east) { \
    const Real dn = north - centre;                                                                  \
    const Real ds = south - centre;                                                                  \
    const Real dw = west - centre;                                                                   \
    const Real de = east - centre;                                                                   \
    const Real gradient = dn * dn + ds * ds + dw * dw + de * de;                                     \
    const Real laplacian = dn + ds + dw + de;                                                        \
    const Real around = 4 * centre + laplacian;                                                      \
    const Real around_squared = around * around;                                                     \
    const Real denominator = diffusion.edge_weight * (gradient - 0.125f * laplacian * laplacian) +   \
                             diffusion.speckle_weight * around_squared;                              \
    return capped_ratio(around_squared, denominator);                                                \
  }

#define CAPPED_RATIO(a, b) ((a) < (b) ? (a) / (b) : 1)

// Kahan's summation, for more terms than a float could add up by itself. The total is in `lo`, and what it lost in
// `hi`.
INLINE float4 add_to_long_sum(float4 sum, float2 term) {
  const float2 owed = term + sum.hi;
  const float2 next = sum.lo + owed;
  return (float4)(next, owed - (next - sum.lo));
}

// A tree of fixed shape, so that every run adds in the same order. All of the group calls it, and gets the sum.
INLINE float2 sum_group(float2 own, local float2* sums) {
  const uint item = get_local_id(0);
  if (GROUP == 1) return own;
  // Two levels, and so two barriers.
  const int branches = GROUP < 16 ? GROUP : 16;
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
