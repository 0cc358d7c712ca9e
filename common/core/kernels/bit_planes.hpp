#pragma once

#include "core/arithmetic.hpp"
#include "core/kernels/hysteresis.hpp"
#include "core/runtime.hpp"

namespace amasia {

/// The scratch memory of tuned Canny, for square tiles of `side` pixels: about 0.53 bytes a pixel for 32, and 0.4
/// for 64.
struct BitPlanes {
  unsigned across;
  unsigned stride;
  unsigned tiles;
  Memory candidates;
  Memory edges;
  Memory sides;
  Memory parents;

  /// Each row of a plane has `spare_words` more than its tiles need.
  BitPlanes(Runtime& runtime, Size size, std::size_t side, unsigned spare_words = 0)
      : across(static_cast<unsigned>(ceil_div(size.cols, side))),
        stride(across + spare_words),
        tiles(static_cast<unsigned>(ceil_div(size.rows, side)) * across) {
    const std::size_t word_bytes = side / 8;
    const std::size_t plane_bytes = round_up(size.rows, side) * stride * word_bytes;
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
            tiles};
  }
};

}  // namespace amasia
