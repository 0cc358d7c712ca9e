// Both variants number the roots by running sums: first inside each segment of a frame, and then over the segments.

#pragma once

#include <cub/block/block_scan.cuh>

#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {

/// The sum of `own` over the block's earlier threads. All must call it, and only once.
template <int kThreads>
__device__ unsigned sum_before(unsigned own) {
  using Scan = cub::BlockScan<unsigned, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  unsigned sum = 0;
  Scan(storage).ExclusiveSum(own, sum);
  return sum;
}

/// Replaces each segment's total with the sum of the earlier ones in its frame.
void sum_earlier_segments(const Runtime& runtime, unsigned* totals, unsigned segments, std::size_t frames,
                          bool overlap = false);

}  // namespace amasia::cuda
