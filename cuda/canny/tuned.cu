// Four launches on any image. The front end leaves two bit planes, small enough to stay in the L2 cache. Hysteresis
// (see core/kernels/hysteresis.hpp) settles tiles of 32x32 pixels, and joins them across their borders. The last kernel
// finishes the tiles and widens the bits to bytes, so that some blocks write while others wait for the forest.

#include "cuda/canny/front_end.hpp"
#include "cuda/canny/tile_by_warp.cuh"
#include "cuda/runtime/stores.cuh"

namespace amasia::cuda {
namespace {

constexpr int kTileThreads = 64;

/// A column of a shared array, which keeps each thread in a bank of its own whichever row it works on.
struct SharedRows {
  std::uint32_t* first;
  __device__ std::uint32_t& operator[](int row) const { return first[row * kTileThreads]; }
};

__device__ TileFlood<Gpu, SharedRows> own_flood() {
  __shared__ std::uint32_t weak[Tiles::kSide + 2][kTileThreads];
  __shared__ std::uint32_t frontier[Tiles::kSide + 2][kTileThreads];
  return {{&weak[1][threadIdx.x]}, {&frontier[1][threadIdx.x]}};
}

__global__ void __launch_bounds__(kTileThreads, 8) settle_tiles(Tiles tiles) {
  take_turn();
  if (thread_index() < tiles.tiles) tiles.settle(thread_index(), own_flood());
}

constexpr int kThreads = 256;
/// Up to this many tiles for each multiprocessor, the slowest tile sets the time, and not the sum of them all.
constexpr unsigned kFewTiles = 128;

__global__ void __launch_bounds__(kThreads) settle_few_tiles(Tiles tiles) {
  take_turn();
  if (thread_index() / kWarp < tiles.tiles) settle_in_warp(tiles, thread_index() / kWarp);
}

// Walking the forest is a chain of waits for memory. So a thread for each side of each tile first lists its walks, and
// then the block shares them out evenly.
__global__ void __launch_bounds__(kThreads) join_tiles(Tiles tiles, unsigned in_block) {
  constexpr unsigned kRoom = 8 * kThreads;
  __shared__ uint2 contacts[kRoom];
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  take_turn();
  const unsigned own = threadIdx.x / Tiles::kSides;
  if (const unsigned tile = blockIdx.x * in_block + own; own < in_block && tile < tiles.tiles) {
    tiles.for_each_contact(tile, static_cast<int>(threadIdx.x % Tiles::kSides), [&](unsigned a, unsigned b) {
      const unsigned place = atomicAdd(&count, 1);
      if (place < kRoom) {
        contacts[place] = {a, b};
      } else {
        tiles.unite(a, b);
      }
    });
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < min(count, kRoom); i += kThreads) tiles.unite(contacts[i].x, contacts[i].y);
}

/// As many as a warp can write a row of at once.
constexpr int kTilesInBlock = kWarp * 16 / Tiles::kSide;
constexpr int kWarps = kThreads / kWarp;

template <bool kAligned>
__global__ void __launch_bounds__(kThreads, kResidentThreads / kThreads)
    write_edges(Tiles tiles, Strips corners, Plane<std::uint8_t> out) {
  constexpr int kOwnTiles = kTilesInBlock / kWarps;
  constexpr int kOwnRows = Tiles::kSide / kWarps;
  __shared__ Gpu::Word found[Tiles::kSide][kTilesInBlock + 1];
  const int warp = static_cast<int>(threadIdx.x / kWarp);
  const int lane = own_row();
  // A lane writes half of a tile's width.
  const unsigned written = blockIdx.x * kTilesInBlock + lane / 2;
  const auto [frame, top, left] = corner_of(corners, written);
  const auto first_word = [&](unsigned tile) {
    const auto [band, column] = divide(tile, corners.across);
    return std::size_t{band} * Tiles::kSide * tiles.stride + column;
  };
  wait_for_previous_kernel();
  Array<Gpu::Word, kOwnRows> settled{};
  if (written < tiles.tiles) {
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i)
      settled[i] = tiles.edges[first_word(written) + tiles.offset_of(warp * kOwnRows + i)];
  }

  const unsigned first_tile = blockIdx.x * kTilesInBlock + warp * kOwnTiles;
  const auto seeds = find_seeds<kOwnTiles>(tiles, first_tile);
  Array<Gpu::Word, kOwnTiles> candidates{};
#pragma unroll
  for (int i = 0; i < kOwnTiles; ++i) {
    if (__any_sync(kAllLanes, seeds[i] != 0) != 0)
      candidates[i] = tiles.candidates[first_word(first_tile + i) + tiles.offset_of(lane)];
  }
  // A node's other pixel, if it is a candidate, belongs to the same chain.
#pragma unroll
  for (int i = 0; i < kOwnTiles; ++i)
    found[lane][warp * kOwnTiles + i] = flood_in_warp(candidates[i], candidates[i] & seeds[i]);
  __syncthreads();

#pragma unroll
  for (int i = 0; i < kOwnRows; ++i) {
    const int row = warp * kOwnRows + i;
    const std::uint32_t bits = (settled[i] | found[row][lane / 2]) >> lane % 2 * 16;
    Chunk<std::uint32_t, 4> bytes;
    // The first product copies four bits to the bottoms of four bytes.
#pragma unroll
    for (int word = 0; word < 4; ++word) bytes.values[word] = ((bits >> 4 * word & 15) * 0x00204081 & 0x01010101) * 255;
    store_pixels<kAligned>(out.frame(frame), top + row, left + lane % 2 * 16, bytes, top + row < out.rows);
  }
}

Pipeline with_hysteresis(Runtime& runtime, Stage front_end, const BitPlanes& planes) {
  const bool overlap = has_hopper_code(runtime, settle_tiles);
  const bool are_few = planes.tiles <= kFewTiles * runtime.info().compute_units;
  const Grid per_tile = are_few ? blocks_for(planes.tiles * kWarp, kThreads) : blocks_for(planes.tiles, kTileThreads);
  const unsigned joined = are_few ? 8 : 64;  // by a block
  const Strips corners{Tiles::kSide, Tiles::kSide, divisor_of(planes.across), divisor_of(planes.tiles_in_frame),
                       planes.tiles};
  const auto in_tiles = [=, &runtime](const Operands&) {
    launch_early(overlap, runtime, are_few ? settle_few_tiles : settle_tiles, per_tile, planes.hysteresis<Gpu>());
  };
  const auto across_tiles = [=, &runtime](const Operands&) {
    launch_early(overlap, runtime, join_tiles, {ceil_div(planes.tiles, joined), kThreads}, planes.hysteresis<Gpu>(),
                 joined);
  };
  const auto edges = [=, &runtime](const Operands& images) {
    const auto out = plane_of<std::uint8_t>(images.output());
    launch_early(overlap, runtime, out.aligned ? write_edges<true> : write_edges<false>,
                 {ceil_div(planes.tiles, kTilesInBlock), kThreads}, planes.hysteresis<Gpu>(), corners, out);
  };
  return {std::move(front_end), {"inside tiles", in_tiles}, {"across tiles", across_tiles}, {"edges", edges}};
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size, Workspace& workspace) {
  const BitPlanes planes(workspace, size, Tiles::kSide);
  const Thresholds limits = thresholds_of(canny);
  const bool suits_halves = canny.aperture == 3 && !canny.l2;
  const Stage front_end = suits_halves ? half_front_end(runtime, limits, size, planes)
                                       : integer_front_end(runtime, canny.aperture, limits, size, planes);
  return runtime.described(with_hysteresis(runtime, front_end, planes), suits_halves ? "halves" : "integers");
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size,
                                   Workspace& workspace) {
  const BitPlanes planes(workspace, size, Tiles::kSide);
  return with_hysteresis(runtime, integer_front_end(runtime, 0, thresholds_of(canny), size, planes), planes);
}

}  // namespace

Implementations tuned_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::cuda
