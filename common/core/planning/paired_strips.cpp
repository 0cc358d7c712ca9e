#include "core/planning/paired_strips.hpp"

#include "core/planning/strips.hpp"

namespace amasia {

std::optional<PairedLaunch> paired_strips_for(BatchSize size, int radius, const ResidentGroups& resident) {
  constexpr double kPairsLead = 1.4;  // over tiles, for a pixel on an H100
  const Size frame = size.frame;
  double least = kPairsLead * static_cast<double>(size.frames * round_up(frame.rows, 8) * round_up(frame.cols, 32));
  std::optional<PairedLaunch> best;
  // Other numbers of warps would load a compute unit's four schedulers unevenly.
  for (int threads = 64; threads <= kMostPairedThreads; threads *= 2) {
    const auto bytes = static_cast<std::size_t>((threads + radius) * cells_in_column(radius)) * sizeof(PairCell);
    const unsigned groups = resident(threads, bytes);
    if (groups == 0) continue;
    const Strips strips = cut_into_strips(size, threads - radius, static_cast<int>(frame.rows));
    const std::size_t share = ceil_div(strips.count * frame.rows, groups);
    const std::size_t starts = ceil_div(share, frame.rows);
    const std::size_t rows = share + starts * static_cast<std::size_t>(2 * radius + PAIRED_ROWS / 2);
    if (const double cost = static_cast<double>(rows * groups) * threads; cost < least) {
      least = cost;
      best = {{strips, radius, share}, groups, threads, bytes};
    }
  }
  return best;
}

}  // namespace amasia
