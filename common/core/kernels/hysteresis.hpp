// Canny's hysteresis on bit planes, in three passes however long the chains are. One thread handles one square tile.
//
// 1. settle() floods from the tile's strong pixels. The weak chains that remain and touch its border are undecided:
//    each becomes a set of nodes, one for every two pixels of the border, since those two are neighbours.
// 2. unite() joins the sets that touch across a border, and joins those that touch an edge to the root kEdgeRoot.
// 3. finish() floods from the border pixels whose root is kEdgeRoot.
//
// The sets are the trees of forest.hpp. `Platform` supplies the atomics for that, and what TileFlood needs.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "core/kernels/forest.hpp"
#include "core/kernels/tile_flood.hpp"

namespace amasia {

template <class Platform>
struct Hysteresis {
  using Word = typename Platform::Word;
  static constexpr int kSide = kBits<Word>;
  static constexpr int kLast = kSide - 1;
  static constexpr Node kEdgeRoot = kLowestNode;
  // Opposite sides differ in the lowest bit.
  static constexpr int kTop = 0, kBottom = 1, kLeft = 2, kRight = 3, kSides = 4;

  /// One side of a tile after settle(). Bits run rightwards or downwards.
  struct alignas(2 * sizeof(Word)) Side {
    Word undecided;
    Word edges;
  };

  // The planes are whole tiles, and 0 outside the image.
  Word* candidates;
  Word* edges;  ///< the strong pixels at first
  Side* sides;
  Node* parents;
  unsigned stride;  ///< of the planes, in words
  unsigned across;
  unsigned tiles;
  unsigned tiles_in_frame = tiles;  ///< frames lie one below another, and no chain crosses between them

  template <class Rows>
  AMASIA_IN_THREAD void settle(unsigned tile, TileFlood<Platform, Rows> flood) const {
    const Word* own_candidates = candidates + first_word(tile);
    Word* own_edges = edges + first_word(tile);
    Word all[kSide];
    Word sure[kSide];
    for (int row = 0; row < kSide; ++row) {
      all[row] = own_candidates[offset_of(row)];
      sure[row] = own_edges[offset_of(row)];
    }
    // Most weak pixels lie a few steps from a strong one. Plain sweeps reach those far more cheaply than the flood.
    for (int sweep = 0; sweep < Platform::kSweeps; ++sweep) {
      for (int row = 1; row < kSide; ++row) sure[row] |= all[row] & dilate(sure[row - 1] | sure[row]);
      for (int row = kLast - 1; row >= 0; --row) sure[row] |= all[row] & dilate(sure[row + 1] | sure[row]);
    }
    for (const int outside : {-1, kSide}) flood.set_row(outside, 0, 0);
    for (int row = 0; row < kSide; ++row) {
      const Word near = sure[row > 0 ? row - 1 : row] | sure[row] | sure[row < kLast ? row + 1 : row];
      const Word weak = all[row] & ~sure[row];
      flood.set_row(row, weak, weak & dilate(near));
    }
    while (flood.pending != 0) flood.step();

    Side left{};
    Side right{};
    for (int row = 0; row < kSide; ++row) {
      const Word weak = flood.weak[row];
      sure[row] = all[row] & ~weak;
      own_edges[offset_of(row)] = sure[row];
      left = {left.undecided | (weak & 1) << row, left.edges | (sure[row] & 1) << row};
      right = {right.undecided | (weak >> kLast) << row, right.edges | (sure[row] >> kLast) << row};
    }
    side_of(tile, kTop) = {flood.weak[0], sure[0]};
    side_of(tile, kBottom) = {flood.weak[kLast], sure[kLast]};
    side_of(tile, kLeft) = left;
    side_of(tile, kRight) = right;
    label_chains(tile, flood, left.undecided, right.undecided);
  }

  /// Calls `visit(a, b)` with the nodes that touch across one side of a tile.
  template <class Visit>
  AMASIA_IN_THREAD void for_each_contact(unsigned tile, int side, const Visit& visit) const {
    const Word own = side_of(tile, side).undecided;
    const unsigned column = tile % across;
    const bool forwards = side % 2 == 1;
    const unsigned distance = side < kLeft ? across : 1;
    const unsigned facing = forwards ? tile + distance : tile - distance;
    if (own == 0 || (side >= kLeft && column == (forwards ? across - 1 : 0))) return;
    if (tile % tiles_in_frame + (facing - tile) >= tiles_in_frame) return;

    // Both tiles see a contact between undecided pixels, and only the first needs to unite them.
    const auto connect = [&](int position, unsigned other_tile, Side other, Word reach) {
      const Node node = node_at(tile, side, position);
      if ((other.edges & reach) != 0) visit(node, kEdgeRoot);
      if (forwards)
        for_each_pair(other.undecided & reach, [&](int at) { visit(node, node_at(other_tile, side ^ 1, at)); });
    };
    const bool has_first_corner = side < kLeft && (own & 1) != 0 && column > 0;
    const bool has_last_corner = side < kLeft && own >> kLast != 0 && column + 1 < across;
    const Side opposite = side_of(facing, side ^ 1);
    const Side before = has_first_corner ? side_of(facing - 1, side ^ 1) : Side{};
    const Side after = has_last_corner ? side_of(facing + 1, side ^ 1) : Side{};
    for_each_pair(own & dilate(opposite.edges | (forwards ? opposite.undecided : 0)),
                  [&](int position) { connect(position, facing, opposite, dilate(own & Word{3} << position)); });
    connect(0, facing - 1, before, Word{1} << kLast);
    connect(kLast, facing + 1, after, 1);
  }

  AMASIA_IN_THREAD void unite(Node a, Node b) const { amasia::unite<Platform>(parents, a, b); }

  /// Calls `visit(position)` for each node of a side, which stands for the pixels at `position` and the next.
  template <class Visit>
  AMASIA_IN_THREAD void for_each_node(unsigned tile, int side, const Visit& visit) const {
    for_each_pair(side_of(tile, side).undecided, visit);
  }

  [[nodiscard]] AMASIA_IN_THREAD bool is_edge(unsigned tile, int side, int position) const {
    return root_of<Platform>(parents, node_at(tile, side, position)) == kEdgeRoot;
  }

  /// `seeds` has the bits of each side's nodes for which is_edge() holds.
  template <class Rows>
  AMASIA_IN_THREAD void finish(unsigned tile, const Word (&seeds)[kSides], TileFlood<Platform, Rows> flood) const {
    if ((seeds[kTop] | seeds[kBottom] | seeds[kLeft] | seeds[kRight]) == 0) return;
    const std::size_t first = first_word(tile);
    Word all[kSide];
    for (const int outside : {-1, kSide}) flood.set_row(outside, 0, 0);
    for (int row = 0; row < kSide; ++row) {
      all[row] = candidates[first + offset_of(row)];
      const Word weak = all[row] & ~edges[first + offset_of(row)];
      const Word ends = (seeds[kLeft] >> row & 1) | (seeds[kRight] >> row) << kLast;
      flood.set_row(row, weak, weak & (ends | (row == 0 ? seeds[kTop] : 0) | (row == kLast ? seeds[kBottom] : 0)));
    }
    while (flood.pending != 0) flood.step();
    for (int row = 0; row < kSide; ++row) edges[first + offset_of(row)] = all[row] & ~flood.weak[row];
  }

  [[nodiscard]] constexpr std::size_t first_word(unsigned tile) const {
    return std::size_t{tile / across} * kSide * stride + tile % across;
  }
  [[nodiscard]] constexpr unsigned offset_of(int row) const { return static_cast<unsigned>(row) * stride; }
  [[nodiscard]] constexpr Side& side_of(unsigned tile, int side) const {
    return sides[tile * kSides + static_cast<unsigned>(side)];
  }
  static constexpr Node node_at(unsigned tile, int side, int position) {
    return 1 + tile * 2 * kSide + static_cast<Node>(side * kSide + position) / 2;
  }

 private:
  /// Calls `visit` with the even position of each pair of bits that has one set.
  template <class Visit>
  static AMASIA_IN_THREAD void for_each_pair(Word bits, const Visit& visit) {
    constexpr Word kEvenBits = ~Word{0} / 3;
    for (Word pairs = (bits | bits >> 1) & kEvenBits; pairs != 0;) {
      const int position = Platform::any_bit(pairs);
      pairs ^= Word{1} << position;
      visit(position);
    }
  }

  /// Seeds the flood with a border pixel that no chain has reached, and names its node. Returns false if there is none.
  template <class Flood>
  AMASIA_IN_THREAD static bool start_chain(unsigned tile, Flood& flood, Word left, Word right, Node& label) {
    int side = kTop;
    Word remaining = flood.weak[0];
    const auto or_else = [&](int next_side, Word pixels) {
      side = remaining == 0 ? next_side : side;
      remaining = remaining == 0 ? pixels : remaining;
    };
    or_else(kBottom, flood.weak[kLast]);
    or_else(kLeft, left);
    or_else(kRight, right);
    if (remaining == 0) return false;
    const int along = Platform::any_bit(remaining);
    const int fixed = side % 2 * kLast;
    const int row = side < kLeft ? fixed : along;
    label = node_at(tile, side, along);
    flood.frontier[row] = Word{1} << (side < kLeft ? along : fixed);
    flood.pending = Word{1} << row;
    return true;
  }

  /// One flat loop over all the chains, so that the threads of a GPU's warp stay together.
  template <class Flood>
  AMASIA_IN_THREAD void label_chains(unsigned tile, Flood& flood, Word left, Word right) const {
    Node label = 0;
    while (flood.pending != 0 || start_chain(tile, flood, left, right, label)) {
      const auto reached = flood.step();
      if ((reached.pixels & 1) != 0) parents[node_at(tile, kLeft, reached.row)] = label;
      if (reached.pixels >> kLast != 0) parents[node_at(tile, kRight, reached.row)] = label;
      left &= ~((reached.pixels & 1) << reached.row);
      right &= ~((reached.pixels >> kLast) << reached.row);
      if (reached.row == 0 || reached.row == kLast) {
        for_each_pair(reached.pixels,
                      [&](int at) { parents[node_at(tile, reached.row == 0 ? kTop : kBottom, at)] = label; });
      }
    }
  }
};

}  // namespace amasia
