#include "core/planning/paired_strips.hpp"

#include <cmath>

#include "core/planning/strips.hpp"

namespace amasia {
namespace {

struct Candidate {
  std::optional<PairedLaunch> launch;
  double cost = INFINITY;  ///< in pixels
};

Candidate cheapest(BatchSize size, int radius, const ResidentGroups& resident) {
  // Every share starts at a multiple of these rows, which fixes the order of a pixel's sums.
  constexpr std::size_t kStep = PAIRED_ROWS;
  const std::size_t height = round_up(size.frame.rows, kStep);
  Candidate best;
  // Other numbers of warps would load a compute unit's four schedulers unevenly.
  for (int threads = 64; threads <= kMostPairedThreads; threads *= 2) {
    const auto bytes = static_cast<std::size_t>((threads + radius) * cells_in_column(radius)) * sizeof(PairCell);
    const unsigned groups = resident(threads, bytes);
    if (groups == 0) continue;
    const Strips strips = cut_into_strips(size, threads - radius, static_cast<int>(height));
    const std::size_t share = round_up(ceil_div(strips.count * height, groups), kStep);
    const std::size_t rows = share + ceil_div(share, height) * round_up(2 * static_cast<std::size_t>(radius), kStep);
    if (const double cost = static_cast<double>(rows * groups) * threads; cost < best.cost)
      best = {{{{strips, radius, share}, groups, threads, bytes}}, cost};
  }
  return best;
}

}  // namespace

std::optional<PairedLaunch> paired_strips_for(BatchSize size, BatchSize call, int radius,
                                              const ResidentGroups& resident) {
  constexpr double kPairsLead = 1.4;  // over tiles, for a pixel on an H100
  const std::size_t in_tiles = call.frames * round_up(call.frame.rows, 8) * round_up(call.frame.cols, 32);
  if (cheapest(call, radius, resident).cost >= kPairsLead * static_cast<double>(in_tiles)) return std::nullopt;
  return cheapest(size, radius, resident).launch;
}

}  // namespace amasia
