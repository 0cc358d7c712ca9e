#include "harness/timing/measurement.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/host/stopwatch.hpp"
#include "harness/timing/pauses.hpp"

namespace amasia {
namespace {

using Pass = std::vector<StageTime>;

double total_of(const Pass& pass, std::string_view prefix = "") {
  double total = 0;
  for (const StageTime& stage : pass) total += stage.name.starts_with(prefix) ? stage.seconds : 0;
  return total;
}

Pass median_pass(const std::vector<Pass>& passes) {
  Pass medians = passes.front();
  for (std::size_t stage = 0; stage < medians.size(); ++stage) {
    Samples seconds;
    for (const Pass& pass : passes) seconds.push_back(pass[stage].seconds);
    medians[stage].seconds = median(seconds);
  }
  return medians;
}

bool is_enough(const Samples& samples, const Repetition& repetition, double elapsed) {
  if (repetition.count) return samples.size() >= static_cast<std::size_t>(*repetition.count);
  return samples.size() >= repetition.fewest &&
         (elapsed >= repetition.budget_seconds || samples.size() >= repetition.most || is_steady(samples));
}

}  // namespace

bool is_steady(const Samples& samples) {
  constexpr std::size_t kFewestToJudge = 20;
  if (samples.size() < kFewestToJudge) return false;
  const auto [low, high] = median_interval(samples);
  return (high - low) / 2 <= 0.01 * median(samples);
}

bool wants_another_pass(std::size_t done, const Repetition& repetition, double elapsed) {
  constexpr int kMostPasses = 7;
  if (std::cmp_greater_equal(done, std::min(kMostPasses, repetition.count.value_or(kMostPasses)))) return false;
  return done == 0 || repetition.count || elapsed <= repetition.budget_seconds / 4;
}

Measurement measure_once(Trial& trial, const Stages& stages) {
  const Pass pass = without_pauses([&] { return trial.time_stages(stages, nullptr); });
  return {{total_of(pass, "compute")}, {total_of(pass)}, pass, trial.downloaded()};
}

Measurement measure(Trial& trial, const Stages& stages, const Repetition& repetition, CacheEvictor* evictor,
                    const Work& observe) {
  CacheEvictor* const before_timing = repetition.warm ? nullptr : evictor;
  const Pass warm_up = trial.time_stages(stages, before_timing);
  constexpr double kLinkWarmUpSeconds = 0.02;
  trial.warm_link(kLinkWarmUpSeconds - total_of(warm_up, "upload"));
  Measurement measurement;
  measurement.is_long = total_of(warm_up, "compute") >= kLongExecutionSeconds;

  std::vector<Pass> passes;
  double spent = 0;
  for (const Stopwatch clock; wants_another_pass(passes.size(), repetition, clock.elapsed());) {
    passes.push_back(without_pauses([&] {
      if (measurement.is_long) trial.poison();
      return trial.time_stages(stages, before_timing);
    }));
    measurement.end_to_end.push_back(total_of(passes.back()));
    const double seconds = total_of(passes.back(), "compute");
    if (measurement.is_long && seconds >= kLongExecutionSeconds && !is_enough(measurement.compute, repetition, spent)) {
      measurement.compute.push_back(seconds);
      spent += seconds;
    }
  }
  measurement.stages = median_pass(passes);

  const auto time_compute = [&] {
    const Stopwatch clock;
    if (repetition.warm && evictor != nullptr) {
      // The long read lets the host queue all the launches before the clock starts, as it does for cold caches.
      evictor->evict();
      trial.run(stages);
    }
    trial.poison();
    const double seconds = trial.time_compute(stages, before_timing);
    return std::pair(seconds, clock.elapsed());
  };
  while (!is_enough(measurement.compute, repetition, spent)) {
    const auto [seconds, with_overhead] = without_pauses(time_compute);
    measurement.compute.push_back(seconds);
    spent += with_overhead;
    if (std::has_single_bit(measurement.compute.size())) observe();
  }
  observe();
  for (StageTime& stage : measurement.stages) {
    if (stage.name == "compute") stage.seconds = median(measurement.compute);
  }
  measurement.output = trial.download();
  return measurement;
}

}  // namespace amasia
