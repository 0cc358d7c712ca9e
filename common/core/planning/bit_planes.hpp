#pragma once

#include "core/arithmetic.hpp"
#include "core/devices/runtime.hpp"
#include "core/kernels/hysteresis.hpp"
#include "core/planning/strips.hpp"

namespace amasia {

/// The scratch memory of tuned Canny, for square tiles of `side` pixels: about 0.53 bytes a pixel for 32, and 0.4
/// for 64.
struct BitPlanes {
  unsigned across;
  unsigned stride;
  unsigned tiles_in_frame;
  unsigned tiles;
  unsigned frame_words;  ///< from one frame of a plane to the next
  Memory candidates;
  Memory edges;
  Memory sides;
  Memory parents;

  /// Each row of a plane has `spare_words` more than its tiles need.
  BitPlanes(Runtime& runtime, BatchSize size, std::size_t side, unsigned spare_words = 0)
      : across(static_cast<unsigned>(ceil_div(size.frame.cols, side))),
        stride(across + spare_words),
        tiles_in_frame(static_cast<unsigned>(ceil_div(size.frame.rows, side)) * across),
        tiles(count_tiles(size.frames * tiles_in_frame, side)),
        frame_words(static_cast<unsigned>(round_up(size.frame.rows, side)) * stride) {
    const std::size_t word_bytes = side / 8;
    const std::size_t plane_bytes = size.frames * frame_words * word_bytes;
    // Nothing ever sets a bit outside the image, so clearing those once is enough.
    for (Memory* plane : {&candidates, &edges}) {
      *plane = runtime.allocate(plane_bytes);
      runtime.fill(plane->get(), 0, plane_bytes);
    }
    sides = runtime.allocate(std::size_t{tiles} * 8 * word_bytes);
    parents = runtime.allocate((1 + std::size_t{tiles} * 2 * side) * sizeof(std::uint32_t));
  }

  /// For backends whose handles are addresses.
  template <class Platform>
  [[nodiscard]] Hysteresis<Platform> hysteresis() const {
    using Word = typename Platform::Word;
    return {static_cast<Word*>(candidates.get()),
            static_cast<Word*>(edges.get()),
            static_cast<typename Hysteresis<Platform>::Side*>(sides.get()),
            static_cast<std::uint32_t*>(parents.get()),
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
