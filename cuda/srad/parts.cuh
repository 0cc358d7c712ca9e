// What both tuned kernels use.

#pragma once

#include "core/kernels/srad_math.hpp"
#include "core/shared/srad_tiles.h"
#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {

using SradSums = Moments<float>;

__device__ inline float coefficient(const Diffusion& diffusion, float centre, float north, float south, float west,
                                    float east) {
  const auto [numerator, denominator] = coefficient_at(diffusion, centre, north, south, west, east);
  float reciprocal = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(denominator));
  return __saturatef(numerator * reciprocal);
}

#include "core/groups/srad_fluxes.h"

// Every sum is a tree of fixed shape, so each run, and each block, gets the same bits.
template <int kLanes = kWarp>
__device__ SradSums sum_warp(SradSums own) {
#pragma unroll
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    own = own +
          SradSums{__shfl_xor_sync(kAllLanes, own.sum, distance), __shfl_xor_sync(kAllLanes, own.squares, distance)};
  }
  return own;
}

}  // namespace amasia::cuda
