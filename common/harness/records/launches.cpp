#include "harness/records/launches.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace amasia {
namespace {

Samples followed_by(Samples first, const Samples& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void pool_stages(Result& row, const Result& next) {
  for (StageTime& stage : row.stages) {
    Samples& all = row.stage_launches.try_emplace(stage.name, 1, stage.seconds).first->second;
    const auto other = std::ranges::find(next.stages, stage.name, &StageTime::name);
    if (other != next.stages.end()) all.push_back(other->seconds);
    stage.seconds = median(all);
  }
}

void keep_the_worst(Result& row, const Result& next) {
  if (row.agreement && next.agreement) {
    row.agreement->max_difference = std::max(row.agreement->max_difference, next.agreement->max_difference);
    row.agreement->legs = std::max(row.agreement->legs, next.agreement->legs);
  }
  if (!next.timer_fault.empty()) {
    row.timer = next.timer;
    row.timer_fault = next.timer_fault;
  }
  if (next.throttled || next.shared_gpu) row.telemetry = next.telemetry;
  row.throttled = row.throttled || next.throttled;
  row.shared_gpu = row.shared_gpu || next.shared_gpu;
  row.waiting_threads = std::max(row.waiting_threads, next.waiting_threads);
}

}  // namespace

Samples launch_medians(const Result& row, TimeKind kind) {
  const Samples& samples = row.*kind.samples;
  return (row.*kind.medians).empty() && !samples.empty() ? Samples{median(samples)} : row.*kind.medians;
}

Samples launch_copy_rates(const Result& row) {
  return row.copy_rates.empty() && row.copy_bytes_per_second > 0 ? Samples{row.copy_bytes_per_second} : row.copy_rates;
}

Result with_launch(Result row, Result next) {
  if (next.is_timed() && next.target != row.target) {
    next = {.key = row.key,
            .parameters = row.parameters,
            .input = row.input,
            .target = row.target,
            .variant = row.variant,
            .device = row.device,
            .device_facts = row.device_facts,
            .host = row.host,
            .message = "it ran on " + next.target.name()};
  }
  if (!next.is_timed()) {
    next.message = fmt::format("in launch {}, {}", row.launches() + 1, next.message);
    return next;
  }

  for (const TimeKind kind : {kCompute, kEndToEnd, kStreamed}) {
    row.*kind.medians = followed_by(launch_medians(row, kind), launch_medians(next, kind));
    row.*kind.samples = followed_by(row.*kind.samples, next.*kind.samples);
  }
  row.copy_rates = followed_by(launch_copy_rates(row), launch_copy_rates(next));
  if (!row.copy_rates.empty()) row.copy_bytes_per_second = median(row.copy_rates);
  if (row.ceilings.contains("memory")) row.ceilings["memory"] = row.copy_bytes_per_second;
  pool_stages(row, next);
  keep_the_worst(row, next);
  return row;
}

}  // namespace amasia
