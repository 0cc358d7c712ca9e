#pragma once

#include <optional>
#include <vector>

#include "tools/suite/binaries.hpp"
#include "tools/suite/cluster.hpp"
#include "tools/suite/run_options.hpp"

namespace amasia {

/// What each case runs on, turn by turn. Every rank has the same number of turns.
struct Targets {
  /// A blank result that names a device, a thread count and a variant, or nothing if only other ranks have one.
  std::vector<std::optional<Result>> turns;
  std::size_t count = 0;  ///< on all the ranks together
  std::vector<SkippedBackend> skipped_backends;
  bool listing_failed = false;
};

/// Under MPI, this also confines the process to its share of the cores. Throws DeviceError if a backend or device that
/// the options name is absent.
Targets find_targets(const RunOptions& options, const Binaries& binaries, Cluster& cluster);

}  // namespace amasia
