// Hysteresis in a tile that a warp holds, a row in each lane. That takes more instructions than a thread for each tile,
// but far less time for any one tile.

#pragma once

#include "core/kernels/hysteresis.hpp"
#include "cuda/runtime/atomics.cuh"
#include "cuda/runtime/words.cuh"

namespace amasia::cuda {

/// What core/kernels/hysteresis.hpp needs.
struct Gpu : DeviceAtomics {
  using Word = std::uint32_t;
  static constexpr int kSweeps = 2;

  __device__ static int any_bit(Word bits) { return 31 - __clz(static_cast<int>(bits)); }
  __device__ static Word fill_downwards(Word mask, Word seeds) {
    return __brev(fill_upwards(__brev(mask), __brev(seeds)));
  }
};

using Tiles = Hysteresis<Gpu>;

__device__ inline int own_row() { return static_cast<int>(threadIdx.x % kWarp); }

/// The pixels of `mask` that are connected to `seeds`, which are among them.
__device__ inline Gpu::Word flood_in_warp(Gpu::Word mask, Gpu::Word seeds) {
  while (true) {
    const Gpu::Word near =
        mask & dilate(seeds | __shfl_up_sync(kAllLanes, seeds, 1) | __shfl_down_sync(kAllLanes, seeds, 1));
    if (__all_sync(kAllLanes, near == seeds ? 1 : 0) != 0) return seeds;
    seeds = fill_upwards(mask, near) | Gpu::fill_downwards(mask, near);
  }
}

/// Gives each chain of `weak` that touches the tile's border a set of nodes.
__device__ inline void label_chains_in_warp(const Tiles& tiles, unsigned tile, Gpu::Word weak) {
  const int row = own_row();
  const bool is_outer = row == 0 || row == Tiles::kLast;
  const Gpu::Word border = is_outer ? ~0U : 1U | 1U << Tiles::kLast;
  // A lane also minds one node of the top side or the bottom one.
  const int flat_side = row / (kWarp / 2);
  const int flat_position = row % (kWarp / 2) * 2;
  for (unsigned rows = 0; (rows = __ballot_sync(kAllLanes, (weak & border) != 0 ? 1 : 0)) != 0;) {
    const int first_row = Gpu::any_bit(rows);
    const int column = Gpu::any_bit(weak & border);
    const Node own = is_outer ? Tiles::node_at(tile, flat_side, column)
                              : Tiles::node_at(tile, column == 0 ? Tiles::kLeft : Tiles::kRight, row);
    const Node label = __shfl_sync(kAllLanes, own, first_row);
    const Gpu::Word chain = flood_in_warp(weak, row == first_row ? 1U << column : 0);
    weak &= ~chain;
    if ((chain & 1) != 0) tiles.parents[Tiles::node_at(tile, Tiles::kLeft, row)] = label;
    if (chain >> Tiles::kLast != 0) tiles.parents[Tiles::node_at(tile, Tiles::kRight, row)] = label;
    if ((__shfl_sync(kAllLanes, chain, flat_side * Tiles::kLast) >> flat_position & 3) != 0)
      tiles.parents[Tiles::node_at(tile, flat_side, flat_position)] = label;
  }
}

/// As Hysteresis::settle().
__device__ inline void settle_in_warp(const Tiles& tiles, unsigned tile) {
  const int row = own_row();
  const std::size_t word = tiles.first_word(tile) + tiles.offset_of(row);
  const Gpu::Word all = tiles.candidates[word];
  const Gpu::Word sure = flood_in_warp(all, tiles.edges[word]);
  const Gpu::Word weak = all & ~sure;
  tiles.edges[word] = sure;
  const auto column = [&](int at) {
    return Tiles::Side{__ballot_sync(kAllLanes, (weak >> at & 1) != 0),
                       __ballot_sync(kAllLanes, (sure >> at & 1) != 0)};
  };
  const Tiles::Side left = column(0);
  const Tiles::Side right = column(Tiles::kLast);
  if (row == 0 || row == Tiles::kLast) {
    tiles.side_of(tile, row == 0 ? Tiles::kTop : Tiles::kBottom) = {weak, sure};
    tiles.side_of(tile, row == 0 ? Tiles::kLeft : Tiles::kRight) = row == 0 ? left : right;
  }
  label_chains_in_warp(tiles, tile, weak);
}

/// Replaces each node with its root. The walks wait for memory together, and shorten their paths as they go.
template <std::size_t kCount>
// NOLINTNEXTLINE(readability-non-const-parameter): it is written through, at an index that depends on kCount
__device__ void climb(Node* parents, ::cuda::std::array<Node, kCount>& nodes) {
  ::cuda::std::array<Node, kCount> before{};
  for (bool has_moved = true; has_moved;) {
    ::cuda::std::array<Node, kCount> above{};
#pragma unroll
    for (int i = 0; i < kCount; ++i) above[i] = nodes[i] == kLowestNode ? kLowestNode : Gpu::load(parents[nodes[i]]);
    has_moved = false;
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      if (above[i] == nodes[i]) continue;
      if (before[i] != kLowestNode) Gpu::store(parents[before[i]], above[i]);
      before[i] = nodes[i];
      nodes[i] = above[i];
      has_moved |= above[i] != kLowestNode;
    }
  }
}

/// For each of some tiles, the pixels on its border, in this lane's row, whose chains turned out to be edges.
template <int kTiles>
__device__ Array<Gpu::Word, kTiles> find_seeds(const Tiles& tiles, unsigned first_tile) {
  // A lane has a node of the top or the bottom, and one of the left or the right.
  const int row = own_row();
  const int position = row % (kWarp / 2) * 2;
  Array<Node, 2 * kTiles> nodes;
  Array<bool, 2 * kTiles> exists;
#pragma unroll
  for (int i = 0; i < 2 * kTiles; ++i) {
    const unsigned tile = first_tile + i / 2;
    const int side = i % 2 * Tiles::kLeft + row / (kWarp / 2);
    exists[i] = tile < tiles.tiles && (tiles.side_of(tile, side).undecided >> position & 3) != 0;
    nodes[i] = exists[i] ? Tiles::node_at(tile, side, position) : kLowestNode;
  }
  climb(tiles.parents, nodes);

  Array<Gpu::Word, kTiles> seeds;
#pragma unroll
  for (int i = 0; i < kTiles; ++i) {
    const auto edges_among = [&](int own) {
      return __ballot_sync(kAllLanes, exists[own] && nodes[own] == Tiles::kEdgeRoot);
    };
    const unsigned flat = edges_among(2 * i);
    const unsigned upright = edges_among(2 * i + 1) >> row / 2;
    const Gpu::Word top = __ballot_sync(kAllLanes, (flat >> row / 2 & 1) != 0);
    const Gpu::Word bottom = __ballot_sync(kAllLanes, (flat >> (kWarp + row) / 2 & 1) != 0);
    seeds[i] = (upright & 1) | upright >> kWarp / 2 << Tiles::kLast | (row == 0 ? top : 0) |
               (row == Tiles::kLast ? bottom : 0);
  }
  return seeds;
}

}  // namespace amasia::cuda
