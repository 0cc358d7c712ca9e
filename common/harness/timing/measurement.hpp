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
  // Without a count. The suite's launches of a row share the fewest, and each takes as many as the first.
  std::size_t fewest = kFewestSamples;
  std::size_t most = 1000;
};

struct Measurement {
  Samples compute;
  Samples end_to_end;
  std::vector<StageTime> stages;  ///< medians, from the upload to the download
  AnyImage output;                ///< of the last timed execution, which began with a poisoned buffer
  bool is_long = false;           ///< whether the warm-up took kLongExecutionSeconds
};

/// One execution and no other device work.
Measurement measure_once(Trial& trial, const Stages& stages);

/// A warm-up, then repeated executions, whose caches are cold only if there is an `evictor`. `observe` is called
/// between some of them, off the clock.
Measurement measure(
    Trial& trial, const Stages& stages, const Repetition& repetition, CacheEvictor* evictor,
    const Work& observe = [] {});

/// Beside an execution this long, timing each stage apart costs nothing, and a stream needs no warm-up.
inline constexpr double kLongExecutionSeconds = 0.5;

/// Passes with transfers cost far more than the kernels alone, so they get a small share of the budget.
bool wants_another_pass(std::size_t done, const Repetition& repetition, double elapsed);

/// True once the median is known to within 1%.
bool is_steady(const Samples& samples);

}  // namespace amasia
