// Chooses the strips of core/groups/paired_strip.h.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "amasia/batch.hpp"
#include "core/shared/paired_strips.h"

namespace amasia {

inline constexpr int kMostPairedThreads = 256;

struct PairedLaunch {
  PairedStrips strips;
  unsigned groups;
  int threads;
  std::size_t room_bytes;
};

/// How many groups of that many threads and bytes the device runs at once.
using ResidentGroups = std::function<unsigned(int threads, std::size_t room_bytes)>;

/// For some of the frames of a `call`. Nothing if, in that, the strips' margins would cost more than the pairs save.
std::optional<PairedLaunch> paired_strips_for(BatchSize size, BatchSize call, int radius,
                                              const ResidentGroups& resident);

}  // namespace amasia
