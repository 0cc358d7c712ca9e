// A block holds a frame for all its iterations, as a tile of core/groups/srad_tile.h. From Hopper on, a cluster of
// blocks can share a larger frame. After each iteration, they write their rims and sums into each other's shared
// memory.

#include "cuda/srad/on_chip.hpp"

#include <cooperative_groups.h>

#include <string>

#include "core/planning/srad_tiles.hpp"
#include "cuda/srad/levels.hpp"
#include "cuda/srad/parts.cuh"

namespace amasia::cuda {

#include "core/groups/srad_tile.h"

namespace {

constexpr int kMostBlocks = 16;

/// 0 for the warps and blocks that there are not.
struct PartialSums {
  float2 of_warps[kMostSradThreads / kWarp];
  float2 of_blocks[2][kMostBlocks];  ///< a fast block writes the next iteration's while a slow one reads the last
};

template <int kCount>
__device__ SradSums sum_all(const float2 (&parts)[kCount]) {
  const float2 one = parts[threadIdx.x % kCount];
  return sum_warp<kCount>({one.x, one.y});
}

#if __CUDA_ARCH__ >= 900
__device__ void wait_for_cluster() { cooperative_groups::this_cluster().sync(); }
template <class T>
__device__ T& in_block(int rank, T* own) {
  return *cooperative_groups::this_cluster().map_shared_rank(own, rank);
}
#else
__device__ void wait_for_cluster() { __trap(); }
template <class T>
__device__ T& in_block(int /*rank*/, T* own) {
  return *own;
}
#endif

__device__ void send_rims(const SradTiles& tiles, const SradTile& tile, int rank) {
  const int height = tiles.strips_down * tiles.strip_rows;
  for (int x = static_cast<int>(threadIdx.x) - 1; x <= tile.cols; x += static_cast<int>(blockDim.x)) {
    const auto own = [&](int y) { return *cell_in(tile, min(y, tile.rows - 1), max(0, min(x, tile.cols - 1))); };
    if (rank + 1 < tiles.count) in_block(rank + 1, cell_in(tile, -1, x)) = own(height - 1);
    if (rank == 0) continue;
    in_block(rank - 1, cell_in(tile, height, x)) = own(0);
    in_block(rank - 1, cell_in(tile, height + 1, x)) = own(1);
  }
}

template <bool kInCluster>
__global__ void __launch_bounds__(kMostSradThreads) iterate_on_chip(SradTiles tiles, Plane<float> frames) {
  extern __shared__ float4 room[];
  __shared__ PartialSums sums;
  if (threadIdx.x < kWarp)
    sums.of_warps[threadIdx.x] = sums.of_blocks[threadIdx.x / kMostBlocks][threadIdx.x % kMostBlocks] = {};
  const int rank = kInCluster ? static_cast<int>(blockIdx.x) % tiles.count : 0;
  const Plane<float> frame = frames.frame(blockIdx.x / tiles.count);
  SradTile tile = open_tile(tiles, rank, &room->x);
  load_strip(tile, frame.data, frame.pitch / sizeof(float));
  Diffusion diffusion{frame(tiles.top, tiles.left), 0, 0, 0};
  kInCluster ? wait_for_cluster() : __syncthreads();
  // The first turn finds the mean, and the second the variance about it.
  for (int iteration = -2;; ++iteration) {
    const float2 own =
        iteration < 0 ? advance_strip(tiles, &tile, diffusion, false) : advance_strip(tiles, &tile, diffusion, true);
    if (iteration == tiles.iterations - 1) break;
    SradSums total = sum_warp({own.x, own.y});
    if (threadIdx.x % kWarp == 0) sums.of_warps[threadIdx.x / kWarp] = {total.sum, total.squares};
    __syncthreads();
    replicate_border(tiles, tile, static_cast<int>(blockDim.x));
    if constexpr (kInCluster) {
      auto& of_blocks = sums.of_blocks[iteration & 1];
      if (threadIdx.x < kWarp) total = sum_all(sums.of_warps);
      if (const int to = static_cast<int>(threadIdx.x); to < tiles.count)
        in_block(to, &of_blocks[rank]) = {total.sum, total.squares};
      send_rims(tiles, tile, rank);
      wait_for_cluster();
      total = sum_all(of_blocks);
    } else {
      if (blockDim.x > kWarp) total = sum_all(sums.of_warps);
      __syncthreads();
    }
    diffusion = diffusion_from(total, tiles.pixels, diffusion.mean, tiles.lambda);
  }
  store_strip(tile, frame.data, frame.pitch / sizeof(float));
}

/// The most blocks in a cluster, if each takes a whole multiprocessor.
int largest_cluster(const Runtime& runtime, std::size_t shared_bytes) {
  const auto kernel = iterate_on_chip<true>;
  if (!has_hopper_code(runtime, kernel)) return 1;
  reserve_shared_bytes(runtime, kernel, shared_bytes);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1), "allow large clusters");
  const cudaLaunchConfig_t config{kMostBlocks, kMostSradThreads, shared_bytes, runtime.stream(), nullptr, 0};
  int blocks = 0;
  check(cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &config), "size a cluster");
  return std::clamp(blocks, 1, kMostBlocks);
}

}  // namespace

std::optional<Pipeline> srad_on_chip(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  const std::size_t bytes = most_shared_bytes(runtime) - sizeof(PartialSums);
  const auto tiles =
      srad_tiles_for(srad, workspace.call().size_with(size.frame),
                     {runtime.info().compute_units, bytes, kMostSradThreads, largest_cluster(runtime, bytes)});
  if (!tiles) return std::nullopt;
  reserve_shared_bytes(runtime, iterate_on_chip<false>, bytes);
  const auto count = static_cast<unsigned>(tiles->count);
  const Grid grid{checked_count(size.frames * count), static_cast<unsigned>(threads_for(*tiles)),
                  room_bytes_for(*tiles)};
  const auto run = [=, &runtime, tiles = *tiles](const Operands& images) {
    cudaLaunchAttribute cluster{};
    cluster.id = count > 1 ? cudaLaunchAttributeClusterDimension : cudaLaunchAttributeIgnore;
    cluster.val.clusterDim = {count, 1, 1};
    launch_with(cluster, runtime, count > 1 ? iterate_on_chip<true> : iterate_on_chip<false>, grid, tiles,
                plane_of<float>(images.output()));
  };
  return runtime.described(between_extract_and_compress(runtime, size, std::nullopt, {"iterate", run}, workspace),
                           "on chip, blocks=" + std::to_string(count) + " rows=" + std::to_string(tiles->strip_rows));
}

}  // namespace amasia::cuda
