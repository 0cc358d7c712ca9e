#pragma once

#include <optional>
#include <vector>

#include "harness/timing/statistics.hpp"
#include "harness/timing/trial.hpp"

namespace amasia {

/// How to repeat, and when to stop.
struct Repetition {
  std::optional<int> count{};  ///< exactly this many; without it, until the median is steady or the budget ends
  double budget_seconds = 1;
  bool warm = false;  ///< each execution finds in the caches what the one before left
};

struct Measurement {
  Samples compute;
  Samples end_to_end;
  std::vector<StageTime> stages;  ///< medians, from the upload to the download
  AnyImage output;                ///< of the last timed execution, which began with a poisoned buffer
};

/// One execution and no other device work.
Measurement measure_once(Trial& trial, const Stages& stages);

/// A warm-up, then repeated executions, whose caches are cold only if there is an `evictor`. `observe` is called
/// between some of them, off the clock.
Measurement measure(
    Trial& trial, const Stages& stages, const Repetition& repetition, CacheEvictor* evictor,
    const Work& observe = [] {});

/// Passes with transfers cost far more than the kernels alone, so they get a small share of the budget.
bool wants_another_pass(std::size_t done, const Repetition& repetition, double elapsed);

/// True once the median is known to within 1%.
bool is_steady(const Samples& samples);

}  // namespace amasia
