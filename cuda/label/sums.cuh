// Both variants number the roots by running sums: first inside each segment of a frame, and then over the segments.

#pragma once

#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {

/// The sum of `own` over the block's earlier threads. All must call it, and only once.
__device__ inline unsigned sum_before(unsigned own) {
  __shared__ unsigned warp_totals[kWarp];
  const unsigned lane = threadIdx.x % kWarp;
  const unsigned warp = threadIdx.x / kWarp;
  unsigned sum = own;
#pragma unroll
  for (unsigned distance = 1; distance < kWarp; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(kAllLanes, sum, distance);
    sum += lane >= distance ? earlier : 0;
  }
  if (lane == kWarp - 1) warp_totals[warp] = sum;
  __syncthreads();
  unsigned earlier_warps = lane < warp ? warp_totals[lane] : 0;
#pragma unroll
  for (int distance = 1; distance < kWarp; distance *= 2)
    earlier_warps += __shfl_xor_sync(kAllLanes, earlier_warps, distance);
  return earlier_warps + sum - own;
}

/// Replaces each segment's total with the sum of the earlier ones in its frame.
void sum_earlier_segments(const Runtime& runtime, unsigned* totals, unsigned segments, std::size_t frames,
                          bool overlap = false);

}  // namespace amasia::cuda
