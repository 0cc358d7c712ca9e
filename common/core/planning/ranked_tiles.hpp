// How a GPU's wide median cuts a batch into the tiles of core/groups/ranked_tile.h.

#pragma once

#include "core/planning/strips.hpp"

namespace amasia {

struct RankedTiles {
  static constexpr int kSmallSide = 64;
  static constexpr int kLargeSide = 128;

  int side;  ///< of the input that a group sorts
  Strips outputs;

  RankedTiles(int aperture, BatchSize size, std::size_t sample_bytes, std::size_t bytes_on_chip) {
    // Longer samples take longer to sort, so they change sooner to the tiles with less margin. Off the chip, those are
    // several times as slow.
    const int widest_on_chip = sample_bytes < 4 ? 41 : 33;
    side = aperture <= (room_bytes(kLargeSide) <= bytes_on_chip ? widest_on_chip : 53) ? kSmallSide : kLargeSide;
    // Outputs are found 32 by 32. A few beyond that would cost more than they save.
    const int most = side - aperture + 1;
    const int across = most > 32 && most % 32 < 8 ? most / 32 * 32 : most;
    outputs = cut_into_strips(size, across, across);
  }

  static constexpr int group_for(int side) { return side == kSmallSide ? 256 : 512; }
  /// It holds 64 sets of ranks, each with 8 words of padding, and two bytes for each rank.
  static constexpr std::size_t room_bytes(int side) {
    const int ranks = side * side;
    return static_cast<std::size_t>(64 * (ranks / 8 + 32)) + static_cast<std::size_t>(2 * ranks);
  }
};

}  // namespace amasia
