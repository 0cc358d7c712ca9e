#pragma once

#include <optional>
#include <vector>

#include "harness/statistics.hpp"
#include "harness/trial.hpp"

namespace amasia {

/// When to stop repeating.
struct Repetition {
  std::optional<int> count{};  ///< exactly this many; without it, until the median is steady or the budget ends
  double budget_seconds = 1;
};

struct Measurement {
  Samples compute;
  Samples end_to_end;
  std::vector<StageTime> stages;  ///< medians, from the upload to the download
  AnyImage output;                ///< of the last timed execution, which began with a poisoned buffer
};

/// One execution and no other device work.
Measurement measure_once(Trial& trial, const Pipeline& pipeline);

/// A warm-up, then repeated executions. Caches are emptied before each by `evictor`, unless it is null.
Measurement measure(Trial& trial, const Pipeline& pipeline, const Repetition& repetition, CacheEvictor* evictor);

/// True once the median is known to within 1%.
bool is_steady(const Samples& samples);

}  // namespace amasia
