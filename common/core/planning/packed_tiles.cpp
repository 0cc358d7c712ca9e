#include "core/planning/packed_tiles.hpp"

#include <algorithm>
#include <utility>

namespace amasia {

std::optional<PackedTiles> packed_tiles_for(BatchSize size, const StripShape& shape, const ChipRoom& chip) {
  constexpr int kStripBytes = 4 * PACKED_STRIP_WORDS;
  const int sample_bytes = kStripBytes / shape.cols;
  const int row_bytes = static_cast<int>(size.frame.cols) * sample_bytes;
  const int frame_rows = static_cast<int>(size.frame.rows);
  const int rows = ceil_div(frame_rows, ceil_div(frame_rows, shape.tallest));
  const Strips strips = cut_into_strips(size, shape.cols, rows);
  if (row_bytes % kStripBytes == 0 || strips.count < 512U * static_cast<unsigned>(chip.compute_units))
    return std::nullopt;
  // A range starts anywhere in a chunk, and a strip reaches a little beyond its ends.
  const auto room_for = [&](int count) { return round_up(count * row_bytes, 16) + 64; };
  std::optional<PackedTiles> best;
  double best_fill = 0;
  for (int threads = 96; threads <= chip.most_threads; threads += 32) {
    const int bands = threads / static_cast<int>(strips.across.value);
    const int output_at = room_for(bands * rows + 2);
    const int bytes = output_at + room_for(bands * rows);
    const unsigned in_tile = static_cast<unsigned>(bands) * strips.across.value;
    const double fill = static_cast<double>(in_tile) / threads;
    // A larger group must be clearly fuller, since fewer of those overlap their copies with their work.
    if (fill <= best_fill * 1.06 || std::cmp_greater(bytes, chip.bytes)) continue;
    best = {strips,    in_tile, divisor_of(static_cast<unsigned>(bands)), frame_rows, sample_bytes, row_bytes,
            output_at, bytes};
    best_fill = fill;
  }
  return best;
}

}  // namespace amasia
