// Connectivity inside one square tile of a bit plane. A row of the tile is one word, with column 0 in bit 0.
// `Platform` supplies Word, any_bit(word), the position of a bit that is set, and fill_downwards(mask, seeds).

#pragma once

#include "core/kernels/in_thread.hpp"

namespace amasia {

template <class Word>
inline constexpr int kBits = 8 * sizeof(Word);

/// The bits, and those beside them.
template <class Word>
constexpr Word dilate(Word bits) {
  return bits | bits << 1 | bits >> 1;
}

/// Extends each seed to the top of its run of ones in `mask`: the carry of an addition does the walking.
template <class Word>
constexpr Word fill_upwards(Word mask, Word seeds) {
  return (((mask + seeds) ^ mask) & mask) | seeds;
}

/// Spreads from seeds through a tile's weak pixels. It visits only rows that have a frontier, so its cost follows the
/// number of runs that it reaches. `Rows` indexes words from -1 to kBits.
template <class Platform, class Rows>
struct TileFlood {
  using Word = typename Platform::Word;
  struct Reached {
    int row;
    Word pixels;
  };

  Rows weak;         ///< not reached yet
  Rows frontier;     ///< the weak pixels that touch reached ones
  Word pending = 0;  ///< a bit for each row that has a frontier

  /// Call it for every row from -1 to kBits, with no pixels in the outer two. `seeds` is a part of `pixels`.
  AMASIA_IN_THREAD void set_row(int row, Word pixels, Word seeds) {
    weak[row] = pixels;
    frontier[row] = seeds;
    if (seeds != 0) pending |= Word{1} << row;
  }

  /// Takes the whole runs that one row's frontier touches. There must be a pending row. It has no branch, and its loads
  /// do not wait for each other, because its latency sets the speed.
  AMASIA_IN_THREAD Reached step() {
    const int row = Platform::any_bit(pending);
    const Word bit = Word{1} << row;
    const Word mask = weak[row];
    const Word seeds = frontier[row];
    const Word weak_above = weak[row - 1];
    const Word weak_below = weak[row + 1];
    const Word frontier_above = frontier[row - 1];
    const Word frontier_below = frontier[row + 1];
    const Word runs = fill_upwards(mask, seeds) | Platform::fill_downwards(mask, seeds);
    const Word above = dilate(runs) & weak_above;
    const Word below = dilate(runs) & weak_below;
    weak[row] = mask & ~runs;
    frontier[row] = 0;
    frontier[row - 1] = frontier_above | above;
    frontier[row + 1] = frontier_below | below;
    pending = (pending ^ bit) | (Word{above != 0} * (bit >> 1)) | (Word{below != 0} * (bit << 1));
    return {row, runs};
  }
};

}  // namespace amasia
