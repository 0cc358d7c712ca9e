#include "tools/bench/contest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/host/host_memory.hpp"
#include "core/text/format.hpp"
#include "harness/baseline.hpp"
#include "harness/running/job_input.hpp"
#include "harness/running/legs.hpp"
#include "harness/sensors/core_waits.hpp"
#include "harness/timing/pauses.hpp"

namespace amasia {
namespace {

void say_progress(const std::string& line) { remark(line + "\n"); }

}  // namespace

AnyPlan Contest::plan_of(const Contender& contender, const AnyOperation& operation) const {
  return allocated_plan(contender.device, operation, problem_.input.batch_size(), contender.implementation);
}

Contest::Meters& Contest::meters_of(const Contender& contender) {
  return meters_.try_emplace(contender.device.runtime().get(), contender).first->second;
}

void Contest::prepare(const Case& task, const Contender& contender) {
  if (set_up_ && entries_.back().task == &task && entries_.back().contender == &contender) return;
  set_up_.reset();
  if (loaded_ != &task) {
    loaded_ = nullptr;
    input_ = expected_ = {};
    problem_ = task.problem();
    problem_.uncounted_stages.emplace_back(kUncountedConversion);
    Case sized = task;
    Timeline unused;
    input_ = make_input(sized, Reference::computed, unused);
    expected_ = compute_reference(problem_, input_, say_progress);
    loaded_ = &task;
  }
  entries_.push_back({&task, &contender});
  AnyPlan plan = plan_of(contender, problem_.operation);
  set_up_ = std::make_unique<SetUp>(std::move(plan), Trial(meters_of(contender).timer, problem_, input_, task.layout));
  set_up_->trial.time_stages(set_up_->plan.stages(), nullptr);  // the upload, and the warm-up
}

Agreement Contest::verify(const Contender& contender) {
  const auto run_shorter = [&](const AnyOperation& shorter) {
    return set_up_->trial.output_of(plan_of(contender, shorter).stages());
  };
  const AnyImage output = set_up_->trial.download();
  return verify_in_legs(problem_, compare_images(output, expected_, problem_.tolerances(input_)), input_, output,
                        run_shorter, say_progress);
}

void Contest::time(benchmark::State& state, const Case& task, const Contender& contender) try {
  Meters& meters = meters_of(contender);
  prepare(task, contender);
  Samples seconds;
  const auto time_once = [&] {
    set_up_->trial.poison();
    return set_up_->trial.time_compute(set_up_->plan.stages(), &meters.evictor);
  };
  const CoreWaits waits;
  while (state.KeepRunning()) {
    seconds.push_back(without_pauses([&] { return meters.timer.by_one_clock(time_once); }));
    state.SetIterationTime(seconds.back());
  }

  Entry& entry = entries_.back();
  // The last call is the longest, and has most of the samples.
  entry.is_starved = !contender.device.info().is_gpu && waits.waiting_threads() > kMostWaitingThreads;
  entry.agreement = verify(contender);
  if (!entry.agreement.holds() && !contender.is_peer) {
    give_up(state, std::runtime_error("wrong: " + describe(entry.agreement)), kWrongResult);
    return;
  }
  entry.seconds.insert(entry.seconds.end(), seconds.begin(), seconds.end());
  entry.roofline_fraction = problem_.least_bytes / median(entry.seconds) / meters.copy_bytes_per_second;
  state.counters["median_us"] = 1e6 * median(seconds);
  state.counters["roofline"] = problem_.least_bytes / median(seconds) / meters.copy_bytes_per_second;
  if (task.frames > 1) state.counters["frames_per_second"] = static_cast<double>(task.frames) / median(seconds);
  state.SetLabel(
      (entry.agreement.holds() ? "verified" : fmt::format("differs in {} pixels", entry.agreement.wrong_pixels)) +
      (meters.timer.fault().empty() ? "" : ", host-timed") + (entry.is_starved ? ", starved" : ""));
} catch (const OutOfHostMemory& error) {
  give_up(state, error, kBadInput);
} catch (const std::exception& error) {
  give_up(state, error, contender.is_peer ? kDone : kDeviceFailed);
}

void Contest::give_up(benchmark::State& state, const std::exception& error, int status) {
  if (exit_status_ != kWrongResult && status != kDone) exit_status_ = status;
  if (set_up_) entries_.back().seconds.clear();
  state.SkipWithError(error.what());
}

void Contest::time_copy(benchmark::State& state, const Contender& contender) {
  CopyCeiling copy(meters_of(contender).timer);
  while (state.KeepRunning()) state.SetIterationTime(copy.time_once());
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(copy.bytes_moved()));
}

Table Contest::comparison() const {
  Table table{{"backend", "ours", "roofline", "peer", "its time", "ratio", "its output"}, "lrrlrrl"};
  const Case* heading = nullptr;
  for (const Entry& ours : entries_) {
    if (ours.contender->name != kDefaultVariant || ours.seconds.empty()) continue;
    if (std::exchange(heading, ours.task) != ours.task) table.rows.push_back({ours.task->key().label()});
    const std::string& backend = ours.contender->device.info().backend;
    const auto add_row = [&](const Table::Row& about_peer) {
      Table::Row& row = table.rows.emplace_back(
          Table::Row{backend, format_seconds(median(ours.seconds)), fmt::format("{:.2f}", ours.roofline_fraction)});
      row.insert(row.end(), about_peer.begin(), about_peer.end());
    };
    if (ours.roofline_fraction > 1)
      table.notes = {fmt::format("A roofline fraction can pass 1, since {}.", kWhyAboveRoofline)};
    const std::size_t rows_before = table.rows.size();
    for (const Entry& other : entries_) {
      if (other.task != ours.task || !other.contender->is_peer || other.contender->device.info().backend != backend ||
          other.seconds.empty())
        continue;
      const Agreement& agreement = other.agreement;
      add_row({other.contender->name, format_seconds(median(other.seconds)),
               ours.is_starved || other.is_starved ? "starved"
                                                   : three_digits(median(other.seconds) / median(ours.seconds)) + "x",
               agreement.holds()
                   ? "same"
                   : fmt::format("DIFFERS: {} px, by up to {:.3g}", agreement.wrong_pixels, agreement.max_difference)});
    }
    if (table.rows.size() == rows_before) add_row({"-", "", "", ""});
  }
  return table;
}

}  // namespace amasia
