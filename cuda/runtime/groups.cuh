// What the headers in core/groups need. They are included in a struct that has their constants, with GROUP among them.

#pragma once

#include <cub/block/block_scan.cuh>

#include "cuda/runtime/atomics.cuh"
#include "cuda/runtime/launch.cuh"

#define GROUP_FUNCTION __device__ __forceinline__ static
#define GLOBAL
#define ON_CHIP
#define ON_CHIP_AS(Type, place) reinterpret_cast<Type*>(place)  // NOLINT(bugprone-macro-parentheses)
#define SUM_ROOM 1
#define SUM_BEFORE(own, room) (static_cast<void>(room), sum_before<GROUP, unsigned long>(own))

namespace amasia::cuda {

__device__ inline unsigned own_index() { return threadIdx.x; }
__device__ inline void wait_for_group() { __syncthreads(); }
__device__ inline int count_bits(unsigned bits) { return __popc(bits); }
__device__ inline unsigned permute(unsigned low, unsigned high, unsigned selector) {
  return __byte_perm(low, high, selector);
}
__device__ inline unsigned pair_minima(unsigned a, unsigned b) { return __vminu2(a, b); }
__device__ inline float as_float(unsigned bits) { return __uint_as_float(bits); }
__device__ inline unsigned as_uint(float value) { return __float_as_uint(value); }

__device__ inline unsigned peek_atomically(unsigned* word) { return DeviceAtomics::load(*word); }
__device__ inline unsigned add_atomically(unsigned* sum, unsigned value) { return atomicAdd(sum, value); }
__device__ inline unsigned add_in_group(unsigned* sum, unsigned value) { return atomicAdd(sum, value); }
__device__ inline void raise_atomically(unsigned* highest, unsigned value) { atomicMax(highest, value); }
__device__ inline void lower_atomically(unsigned* lowest, unsigned value) { atomicMin(lowest, value); }
__device__ inline void set_bits_atomically(unsigned* word, unsigned bits) { atomicOr(word, bits); }
__device__ inline void set_bits_in_group(unsigned* word, unsigned bits) { atomicOr(word, bits); }
__device__ inline unsigned swap_atomically(unsigned* word, unsigned expected, unsigned value) {
  return atomicCAS(word, expected, value);
}

/// The sum of `own` over the block's earlier threads. All must call it, and pass a barrier before they do so again.
template <int kThreads, class Sum = unsigned>
__device__ Sum sum_before(std::type_identity_t<Sum> own) {
  using Scan = cub::BlockScan<Sum, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Sum sum = 0;
  Scan(storage).ExclusiveSum(own, sum);
  return sum;
}

}  // namespace amasia::cuda
