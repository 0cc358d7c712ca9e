#include "tools/bench/contest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/format.hpp"

namespace amasia {

Contest::Ceilings& Contest::ceilings_of(const Device& device) {
  Runtime& runtime = *device.runtime();
  if (!ceilings_.contains(&runtime)) {
    const double bandwidth = CopyCeiling(runtime).bytes_per_second();
    ceilings_.emplace(&runtime, Ceilings{bandwidth, CacheEvictor(runtime)});
  }
  return ceilings_.at(&runtime);
}

void Contest::prepare(const Case& task, const Contender& contender) {
  if (set_up_ && entries_.back().task == &task && entries_.back().contender == &contender) return;
  set_up_.reset();
  if (loaded_ != &task) {
    problem_ = task.problem();
    problem_.uncounted_stages.emplace_back(kUncountedConversion);
    input_ = resize(load(task.source, task.size, problem_.input.is_float), task.size);
    expected_ = problem_.reference(input_);
    loaded_ = &task;
  }
  entries_.push_back({&task, &contender});
  Pipeline pipeline = contender.implementation.build(*contender.device.runtime(), problem_.operation, task.size);
  set_up_ = std::make_unique<SetUp>(std::move(pipeline), Trial(contender.device, problem_, input_));
  set_up_->trial.time_stages(set_up_->pipeline, nullptr);  // the upload, and the warm-up
}

void Contest::time(benchmark::State& state, const Case& task, const Contender& contender) try {
  Ceilings& ceilings = ceilings_of(contender.device);
  prepare(task, contender);
  Samples seconds;
  while (state.KeepRunning()) {
    set_up_->trial.poison();
    seconds.push_back(set_up_->trial.time_compute(set_up_->pipeline, &ceilings.evictor));
    state.SetIterationTime(seconds.back());
  }

  Entry& entry = entries_.back();
  entry.agreement = compare_images(set_up_->trial.download(), expected_, problem_.tolerance);
  if (!entry.agreement.holds() && !contender.is_peer) throw std::runtime_error("wrong: " + describe(entry.agreement));
  entry.seconds.insert(entry.seconds.end(), seconds.begin(), seconds.end());
  entry.roofline_fraction = problem_.least_bytes / median(entry.seconds) / ceilings.copy_bytes_per_second;
  state.counters["median_us"] = 1e6 * median(seconds);
  state.counters["roofline"] = problem_.least_bytes / median(seconds) / ceilings.copy_bytes_per_second;
  state.SetLabel(entry.agreement.holds() ? "verified"
                                         : fmt::format("differs in {} pixels", entry.agreement.wrong_pixels));
} catch (const std::exception& error) {
  has_failed_ = has_failed_ || !contender.is_peer;
  if (set_up_) entries_.back().seconds.clear();
  state.SkipWithError(error.what());
}

void Contest::time_copy(benchmark::State& state, const Device& device) {
  CopyCeiling copy(*device.runtime());
  while (state.KeepRunning()) state.SetIterationTime(copy.time_once());
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(copy.bytes_moved()));
}

Table Contest::comparison() const {
  Table table{{"backend", "ours", "roofline", "peer", "its time", "ratio", "its output"}, "lrrlrrl"};
  const Case* heading = nullptr;
  for (const Entry& ours : entries_) {
    if (ours.contender->name != name_of(Variant::tuned) || ours.seconds.empty()) continue;
    if (std::exchange(heading, ours.task) != ours.task) table.rows.push_back({ours.task->label()});
    const std::string& backend = ours.contender->device.info().backend;
    const auto add_row = [&](const Table::Row& about_peer) {
      Table::Row& row = table.rows.emplace_back(
          Table::Row{backend, format_seconds(median(ours.seconds)), fmt::format("{:.2f}", ours.roofline_fraction)});
      row.insert(row.end(), about_peer.begin(), about_peer.end());
    };
    const std::size_t rows_before = table.rows.size();
    for (const Entry& other : entries_) {
      if (other.task != ours.task || !other.contender->is_peer || other.contender->device.info().backend != backend ||
          other.seconds.empty())
        continue;
      const Agreement& agreement = other.agreement;
      add_row({other.contender->name, format_seconds(median(other.seconds)),
               three_digits(median(other.seconds) / median(ours.seconds)) + "x",
               agreement.holds()
                   ? "same"
                   : fmt::format("DIFFERS: {} px, by up to {:.3g}", agreement.wrong_pixels, agreement.max_difference)});
    }
    if (table.rows.size() == rows_before) add_row({"-", "", "", ""});
  }
  return table;
}

}  // namespace amasia
