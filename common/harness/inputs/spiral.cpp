// Hysteresis at its worst: one faint band winds inwards over the whole image, and only its first few pixels are bright.
// With Canny's default thresholds, its outline is a single weak chain with a single seed.

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/host/parallel_rows.hpp"
#include "harness/inputs/patterns.hpp"

namespace amasia {

Image<std::uint8_t> generate_spiral(Size size, std::uint64_t /*seed*/) {
  constexpr std::size_t kBandWidth = 4;
  constexpr int kFaint = 20;
  constexpr int kBright = 90;
  const Size cells{ceil_div(size.rows, kBandWidth), ceil_div(size.cols, kBandWidth)};
  return tabulate<std::uint8_t>(size, [=](std::size_t y, std::size_t x) {
    const std::size_t row = y / kBandWidth;
    const std::size_t col = x / kBandWidth;
    if (row == 1 && col == 1) return kBright;
    // Concentric rings. Flipping the cell under each one's top left corner opens it and joins it to the next.
    const std::size_t ring = std::min({row, col, cells.rows - 1 - row, cells.cols - 1 - col});
    const bool flipped = ring > 0 && col == ring && row == ring + 1;
    return (ring % 2 == 1) != flipped ? kFaint : 0;
  });
}

}  // namespace amasia
