// Kernels on the tiles of core/groups/packed_tile.h.

#pragma once

#include <cuda_pipeline.h>

#include <cuda/ptx>

#include "core/planning/packed_tiles.hpp"
#include "cuda/runtime/groups.cuh"
#include "cuda/runtime/words.cuh"

namespace amasia::cuda {

#if __CUDA_ARCH__ >= 900
// One thread hands the whole range to the copy engine.
namespace ptx = ::cuda::ptx;

__device__ inline void start_copy_to_chip(std::uint8_t* arrival, std::uint8_t* to, const std::uint8_t* from,
                                          unsigned bytes) {
  if (threadIdx.x != 0) return;
  auto* barrier = ON_CHIP_AS(std::uint64_t, arrival);
  ptx::mbarrier_init(barrier, 1);
  ptx::fence_proxy_async(ptx::space_shared);
  ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier, bytes);
  if (bytes > 0) ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, to, from, bytes, barrier);
}

__device__ inline void finish_copy_to_chip(std::uint8_t* arrival) {
  __syncthreads();
  while (!ptx::mbarrier_try_wait_parity(ON_CHIP_AS(std::uint64_t, arrival), 0)) {
  }
}

__device__ inline void copy_from_chip(std::uint8_t* to, const std::uint8_t* from, unsigned bytes) {
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x != 0 || bytes == 0) return;
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, from, bytes);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}
#else
__device__ inline void start_copy_to_chip(std::uint8_t* /*arrival*/, std::uint8_t* to, const std::uint8_t* from,
                                          unsigned bytes) {
  for (unsigned at = 16 * threadIdx.x; at < bytes; at += 16 * blockDim.x)
    __pipeline_memcpy_async(to + at, from + at, 16);
}

__device__ inline void finish_copy_to_chip(std::uint8_t* /*arrival*/) {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

__device__ inline void copy_from_chip(std::uint8_t* to, const std::uint8_t* from, unsigned bytes) {
  __syncthreads();
  for (unsigned at = 16 * threadIdx.x; at < bytes; at += 16 * blockDim.x)
    *reinterpret_cast<uint4*>(to + at) = *reinterpret_cast<const uint4*>(from + at);
}
#endif

__device__ inline unsigned skip_bytes(unsigned low, unsigned high, unsigned skip) {
  return __funnelshift_r(low, high, 8 * skip);
}
__device__ inline unsigned delay_bytes(unsigned low, unsigned high, unsigned delay) {
  return __funnelshift_l(low, high, 8 * delay);
}

#include "core/groups/packed_tile.h"

/// Calls `filter(tile)` in each thread that has a strip.
template <class Filter>
__device__ void filter_packed_tile(const PackedTiles& tiles, const std::uint8_t* in, std::uint8_t* out,
                                   const Filter& filter) {
  extern __shared__ uint4 packed_room[];
  const auto threads = static_cast<int>(blockDim.x);
  const PackedTile tile = load_packed_tile(tiles, blockIdx.x, threads, in, out, ON_CHIP_AS(std::uint8_t, packed_room));
  if (tile.strip_bytes > 0) filter(tile);
  store_packed_tile(tiles, &tile, out);
}

/// The stage, with `kernel` in its place for the images that suit it.
inline Stage or_in_packed_tiles(Stage stage, Runtime& runtime, BatchSize size, const StripShape& shape,
                                void (*kernel)(PackedTiles, const std::uint8_t*, std::uint8_t*)) {
  const std::size_t most_bytes = most_shared_bytes(runtime);
  const auto tiles = packed_tiles_for(size, shape, {runtime.info().compute_units, most_bytes, kMostPackedThreads});
  if (!tiles) return stage;
  reserve_shared_bytes(runtime, kernel, most_bytes);
  const Grid grid{count_of(*tiles), threads_for(*tiles), static_cast<std::size_t>(tiles->room_bytes)};
  return {stage.name, [=, &runtime, tiles = *tiles](const Operands& images) {
            const Surface& in = images.input();
            const Surface& out = images.output();
            if (!is_dense(in) || !is_dense(out)) {
              stage.run(images);
              return;
            }
            launch(runtime, kernel, grid, tiles, reinterpret_cast<const std::uint8_t*>(view_of<std::byte>(in).data),
                   reinterpret_cast<std::uint8_t*>(view_of<std::byte>(out).data));
          }};
}

}  // namespace amasia::cuda
