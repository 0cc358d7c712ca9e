#pragma once

#include <optional>
#include <vector>

#include "tools/suite/cluster.hpp"
#include "tools/suite/workers.hpp"

namespace amasia {

struct Targets {
  std::vector<Result> own;  ///< blank results that name this rank's devices, at each thread count
  std::vector<SkippedBackend> skipped_backends;
  bool listing_failed = false;
};

/// Under MPI, this also confines the process to its share of the cores. Throws DeviceError if a backend or device that
/// the options name is absent.
Targets find_targets(const RunOptions& options, const Catalogue& catalogue, Cluster& cluster);

/// The rows of one case. Every rank has the same number of turns.
struct Round {
  std::vector<std::optional<Turn>> turns;  ///< nothing, where only other ranks have one
  std::size_t rows = 0;                    ///< on all the ranks together
};

Round plan_round(const Case& task, const Targets& targets, const Catalogue& catalogue, const Cluster& cluster);

}  // namespace amasia
