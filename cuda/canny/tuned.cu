// Six launches on any image. The front end leaves two bit planes, small enough to stay in the L2 cache. Hysteresis
// (see core/kernels/hysteresis.hpp) gives each thread a tile of 32x32 pixels, with its rows in shared memory, and is
// bound by the busiest tile of each warp. The last kernel widens the bits to bytes.

#include "cuda/canny/front_end.hpp"
#include "cuda/runtime/atomics.cuh"
#include "cuda/runtime/stores.cuh"

namespace amasia::cuda {
namespace {

struct Gpu : DeviceAtomics {
  using Word = std::uint32_t;
  static constexpr int kSweeps = 2;

  __device__ static int any_bit(Word bits) { return 31 - __clz(static_cast<int>(bits)); }
  __device__ static Word fill_downwards(Word mask, Word seeds) {
    return __brev(fill_upwards(__brev(mask), __brev(seeds)));
  }
};

using Tiles = Hysteresis<Gpu>;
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

// Walking the forest is a chain of waits for memory. So in both kernels below a thread for each side of each tile first
// lists its walks, and then the block shares them out evenly.
constexpr int kSideThreads = kTileThreads * Tiles::kSides;

__global__ void __launch_bounds__(kSideThreads) join_tiles(Tiles tiles) {
  constexpr unsigned kRoom = 8 * kSideThreads;
  __shared__ uint2 contacts[kRoom];
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  take_turn();
  if (thread_index() / Tiles::kSides < tiles.tiles) {
    tiles.for_each_contact(thread_index() / Tiles::kSides, static_cast<int>(threadIdx.x % Tiles::kSides),
                           [&](unsigned a, unsigned b) {
                             const unsigned place = atomicAdd(&count, 1);
                             if (place < kRoom) {
                               contacts[place] = {a, b};
                             } else {
                               tiles.unite(a, b);
                             }
                           });
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < min(count, kRoom); i += kSideThreads) tiles.unite(contacts[i].x, contacts[i].y);
}

/// Replaces each side's undecided pixels with those that turned out to be edges.
__global__ void __launch_bounds__(kSideThreads) decide_borders(Tiles tiles) {
  __shared__ std::uint16_t nodes[kSideThreads * Tiles::kSide / 2];
  __shared__ std::uint32_t seeds[kSideThreads];
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  seeds[threadIdx.x] = 0;
  __syncthreads();
  take_turn();
  const unsigned first = blockIdx.x * kTileThreads;
  const bool has_side = thread_index() / Tiles::kSides < tiles.tiles;
  if (has_side) {
    tiles.for_each_node(thread_index() / Tiles::kSides, static_cast<int>(threadIdx.x % Tiles::kSides),
                        [&](int position) { nodes[atomicAdd(&count, 1)] = threadIdx.x * Tiles::kSide + position; });
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += kSideThreads) {
    const int side = nodes[i] / Tiles::kSide;
    const int position = nodes[i] % Tiles::kSide;
    if (tiles.is_edge(first + side / Tiles::kSides, side % Tiles::kSides, position))
      atomicOr(&seeds[side], 3U << position);
  }
  __syncthreads();
  if (has_side) tiles.sides[thread_index()].undecided = seeds[threadIdx.x];
}

__global__ void __launch_bounds__(kTileThreads, 8) finish_tiles(Tiles tiles) {
  take_turn();
  if (thread_index() >= tiles.tiles) return;
  const Tiles::Side* own = tiles.sides + thread_index() * Tiles::kSides;
  tiles.finish(thread_index(), {own[0].undecided, own[1].undecided, own[2].undecided, own[3].undecided}, own_flood());
}

constexpr int kStripRows = 4;

template <bool kAligned>
__global__ void write_edges(const std::uint16_t* edges, unsigned stride, unsigned frame_stride, Strips strips,
                            Plane<std::uint8_t> out) {
  wait_for_previous_kernel();
  const auto [frame, top, x] = strips.corner(thread_index());
  if (!out.contains(top, x)) return;
  edges += std::size_t{frame} * frame_stride;
  Array<std::uint32_t, kStripRows> bits;
#pragma unroll
  for (int i = 0; i < kStripRows; ++i) bits[i] = __ldcg(&edges[(top + i) * stride + x / 16]);
#pragma unroll
  for (int i = 0; i < kStripRows; ++i) {
    Chunk<std::uint32_t, 4> bytes;
    // The first product copies four bits to the bottoms of four bytes.
#pragma unroll
    for (int word = 0; word < 4; ++word)
      bytes.values[word] = ((bits[i] >> 4 * word & 15) * 0x00204081 & 0x01010101) * 255;
    store_pixels<kAligned>(out.frame(frame), top + i, x, bytes, top + i < out.rows);
  }
}

Pipeline with_hysteresis(Runtime& runtime, Stage front_end, const BitPlanes& planes, BatchSize size) {
  const bool overlap = can_overlap(runtime, settle_tiles);
  const Grid per_side = blocks_for(planes.tiles * Tiles::kSides, kTileThreads * Tiles::kSides);
  const Strips strips = cut_into_strips(size, 16, kStripRows);
  const auto in_tiles = [=, &runtime](const Operands&) {
    launch_early(overlap, runtime, settle_tiles, blocks_for(planes.tiles, kTileThreads), planes.hysteresis<Gpu>());
  };
  const auto across_tiles = [=, &runtime](const Operands&) {
    launch_early(overlap, runtime, join_tiles, per_side, planes.hysteresis<Gpu>());
    launch_early(overlap, runtime, decide_borders, per_side, planes.hysteresis<Gpu>());
    launch_early(overlap, runtime, finish_tiles, blocks_for(planes.tiles, kTileThreads), planes.hysteresis<Gpu>());
  };
  const auto edges = [=, &runtime](const Operands& images) {
    const auto out = plane_of<std::uint8_t>(images.output);
    launch_early(overlap, runtime, out.aligned ? write_edges<true> : write_edges<false>, blocks_for(strips.count, 256),
                 static_cast<const std::uint16_t*>(planes.edges.get()), 2 * planes.stride, 2 * planes.frame_words,
                 strips, out);
  };
  return {std::move(front_end), {"inside tiles", in_tiles}, {"across tiles", across_tiles}, {"edges", edges}};
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size) {
  const BitPlanes planes(runtime, size, Tiles::kSide);
  const Thresholds limits = thresholds_of(canny);
  const bool suits_halves = canny.aperture == 3 && !canny.l2;
  const Stage front_end = suits_halves ? half_front_end(runtime, limits, size, planes)
                                       : integer_front_end(runtime, canny.aperture, limits, size, planes);
  return runtime.described(with_hysteresis(runtime, front_end, planes, size), suits_halves ? "halves" : "integers");
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size) {
  const BitPlanes planes(runtime, size, Tiles::kSide);
  return with_hysteresis(runtime, integer_front_end(runtime, 0, thresholds_of(canny), size, planes), planes, size);
}

}  // namespace

Implementations tuned_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::cuda
