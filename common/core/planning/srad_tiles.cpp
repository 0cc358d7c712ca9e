#include "core/planning/srad_tiles.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/operations/srad.hpp"

namespace amasia {
namespace {

// These estimate one iteration of the batch, and are fitted to an H100.

double cycles_through_memory(BatchSize size, const ChipRoom& chip) {
  return std::max(7000.0, 0.8 * static_cast<double>(size.pixels() + 8000 * size.frames) / chip.compute_units);
}

/// Infinite if the tiles do not fit.
double cycles_on_chip(const SradTiles& tiles, std::size_t frames, const ChipRoom& chip) {
  constexpr std::size_t kDriverBytes = 1024;
  constexpr int kUnitsThatShare = 16;
  const int threads = threads_for(tiles);
  const int on_unit = std::min(kMostSradThreads / threads,
                               static_cast<int>((chip.bytes + kDriverBytes) / (room_bytes_for(tiles) + kDriverBytes)));
  if (on_unit == 0) return INFINITY;
  const int fit = kUnitsThatShare * on_unit / tiles.count * ceil_div(chip.compute_units, kUnitsThatShare + 1);
  const int at_once = std::min(fit, static_cast<int>(frames));
  const int groups = std::min(on_unit, ceil_div(at_once * tiles.count, chip.compute_units));
  const double instructions =
      400 + 150 * tiles.strip_rows + (tiles.count > 1 ? 80 : 20) * ceil_div(tiles.cols, threads);
  // A unit's groups wait at their barriers while others work.
  const double waiting = (tiles.count > 1 ? 2500.0 : 1200.0) / groups;
  return static_cast<double>(ceil_div(frames, static_cast<std::size_t>(at_once))) *
         (instructions * std::max(groups * threads / 100.0, 6.0) + waiting);
}

}  // namespace

int threads_for(const SradTiles& tiles) { return round_up(tiles.strips_across * tiles.strips_down, 32); }

std::size_t room_bytes_for(const SradTiles& tiles) {
  const int strips = 2 * (tiles.strips_down * tiles.strip_rows + 3) * (tiles.strips_across + 1) + 1;
  return sizeof(float) * SRAD_STRIP_COLS * static_cast<std::size_t>(strips);
}

std::optional<SradTiles> srad_tiles_for(const Srad& srad, BatchSize size, const ChipRoom& chip) {
  // Larger frames need clusters so large that they lose to the L2 cache.
  if (constexpr std::size_t kMostPixels = 90'000; size.frame.pixels() > kMostPixels) return std::nullopt;
  const Region region = region_of(srad, size.frame);
  SradTiles tiles{};
  tiles.rows = static_cast<int>(size.frame.rows), tiles.cols = static_cast<int>(size.frame.cols);
  tiles.top = static_cast<int>(region.first_row), tiles.bottom = static_cast<int>(region.last_row);
  tiles.left = static_cast<int>(region.first_col), tiles.right = static_cast<int>(region.last_col);
  tiles.iterations = srad.iterations;
  tiles.pixels = static_cast<float>(size_of(region).pixels());
  tiles.lambda = static_cast<float>(srad.lambda);

  std::optional<SradTiles> best;
  double fewest_cycles = cycles_through_memory(size, chip);
  tiles.strips_across = ceil_div(tiles.cols, SRAD_STRIP_COLS);
  for (int most = 1; most <= chip.most_groups && tiles.strips_across <= chip.most_threads; ++most) {
    constexpr int kTallestStrip = 32;
    for (tiles.strip_rows = 1; tiles.strip_rows <= kTallestStrip; ++tiles.strip_rows) {
      // A ring must not reach past the next tile.
      tiles.strips_down = ceil_div(std::max(ceil_div(tiles.rows, most), 2), tiles.strip_rows);
      if (tiles.strips_down > chip.most_threads / tiles.strips_across) continue;
      tiles.count = ceil_div(tiles.rows, tiles.strips_down * tiles.strip_rows);
      const double cycles = cycles_on_chip(tiles, size.frames, chip);
      if (cycles < fewest_cycles) best = tiles, fewest_cycles = cycles;
    }
  }
  return best;
}

}  // namespace amasia
