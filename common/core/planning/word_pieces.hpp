#pragma once

#include <algorithm>

#include "core/planning/runs.hpp"

namespace amasia {

/// How the groups of core/groups/word_counts.h share a batch.
struct WordPieces {
  /// Fewer would not pay for clearing a window and adding it up.
  static constexpr std::size_t kFewestPixels = 16384;

  unsigned window;
  unsigned in_frame;

  /// A group has a compute unit to itself.
  WordPieces(BatchSize size, std::size_t compute_units, std::size_t bytes_on_chip)
      : window(static_cast<unsigned>(std::min<std::size_t>(bytes_on_chip / 4 - 64, 32768))) {
    const std::size_t to_fill =
        4 * size.frames <= compute_units ? compute_units / size.frames : ceil_div(4 * compute_units, size.frames);
    in_frame = static_cast<unsigned>(std::min(to_fill, ceil_div(size.frame.pixels(), 2 * kFewestPixels)));
  }

  [[nodiscard]] std::size_t bytes() const { return 4 * (std::size_t{window} + 1); }
};

}  // namespace amasia
