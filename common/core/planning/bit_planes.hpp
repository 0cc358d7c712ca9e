#pragma once

#include "core/arithmetic.hpp"
#include "core/kernels/hysteresis.hpp"
#include "core/planning/strips.hpp"
#include "core/plans/workspace.hpp"

namespace amasia {

/// The memory of tuned Canny, for square tiles of `side` pixels: about 0.53 bytes a pixel for 32, and 0.4
/// for 64.
struct BitPlanes {
  unsigned across;
  unsigned stride;
  unsigned tiles_in_frame;
  unsigned tiles;
  unsigned frame_words;  ///< from one frame of a plane to the next
  // Nothing ever sets a bit outside the image, so clearing these two once is enough.
  Piece<std::byte> candidates;
  Piece<std::byte> edges;
  Piece<std::byte> sides;
  Piece<std::uint32_t> parents;

  /// Each row of a plane has `spare_words` more than its tiles need.
  BitPlanes(Workspace& workspace, BatchSize size, std::size_t side, unsigned spare_words = 0)
      : across(static_cast<unsigned>(ceil_div(size.frame.cols, side))),
        stride(across + spare_words),
        tiles_in_frame(static_cast<unsigned>(ceil_div(size.frame.rows, side)) * across),
        tiles(count_tiles(size.frames * tiles_in_frame, side)),
        frame_words(static_cast<unsigned>(round_up(size.frame.rows, side)) * stride),
        candidates(workspace.zeros<std::byte>(size.frames * frame_words * (side / 8))),
        edges(workspace.zeros<std::byte>(size.frames * frame_words * (side / 8))),
        sides(workspace.scratch<std::byte>(std::size_t{tiles} * side)),
        parents(workspace.scratch<std::uint32_t>(1 + std::size_t{tiles} * 2 * side)) {}

  /// For backends whose handles are addresses.
  template <class Platform>
  [[nodiscard]] Hysteresis<Platform> hysteresis() const {
    using Word = typename Platform::Word;
    return {reinterpret_cast<Word*>(candidates.get()),
            reinterpret_cast<Word*>(edges.get()),
            reinterpret_cast<typename Hysteresis<Platform>::Side*>(sides.get()),
            parents.get(),
            stride,
            across,
            tiles,
            tiles_in_frame};
  }

 private:
  /// The nodes of the tiles' borders are numbered in 32 bits.
  static unsigned count_tiles(std::size_t count, std::size_t side) {
    checked_count(count * side);
    return static_cast<unsigned>(count);
  }
};

}  // namespace amasia
