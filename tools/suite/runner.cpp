#include "tools/suite/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "harness/program/exit_status.hpp"
#include "harness/records/machine.hpp"
#include "tools/suite/case_runner.hpp"
#include "tools/suite/result_folder.hpp"
#include "tools/suite/resuming.hpp"
#include "tools/suite/schedule.hpp"
#include "tools/suite/screen.hpp"
#include "tools/suite/sharing.hpp"
#include "tools/suite/targets.hpp"
#include "tools/tables/result_tables.hpp"

namespace amasia {
namespace {

/// One pair stands for a sweep of sizes: that of the size which suits a thumbnail best.
void keep_thumbnails(std::vector<Thumbnails>& kept, const Thumbnails& pictures) {
  const auto misfit = [](const Thumbnails& of) {
    return std::abs(std::log(static_cast<double>(of.key.size.pixels()) / 5e5));
  };
  const auto rival =
      std::ranges::find(kept, pictures.key.series(), [](const Thumbnails& of) { return of.key.series(); });
  if (rival == kept.end()) {
    kept.push_back(pictures);
  } else if (misfit(pictures) < misfit(*rival)) {
    *rival = pictures;
  }
}

/// Runs every case on every target. Every MPI rank keeps the whole record.
class Runner {
 public:
  explicit Runner(const RunRequest& request) : cluster_(request.mpi) { start_record(request); }

  int run() {
    catch_interrupts();
    try {
      plan();
      for (std::size_t i = 0; i < rounds_.size(); ++i) run_case(schedule_.cases[i], rounds_[i]);
      record_.complete = true;
    } catch (const Interrupted&) {
      if (record_.results.empty()) return kInterrupted;
    } catch (...) {
      if (folder_ && has_new_rows_) folder_->save(record_);
      throw;
    }
    if (folder_) {
      folder_->save(record_);
      folder_->save_report(record_);
      print_tables(record_);
      fmt::print("\n{}\nSaved in {}\n", verdict(record_), folder_->path().string());
      static_cast<void>(std::fflush(stdout));
    }
    if (record_.complete) cluster_.finish();
    return exit_status();
  }

 private:
  void on_first_rank(const std::function<void(ResultFolder&)>& step) {
    cluster_.together([&] {
      if (folder_) step(*folder_);
    });
  }

  void start_record(const RunRequest& request) {
    cluster_.together([&] {
      if (cluster_.is_first()) folder_.emplace(request);
    });
    const std::string resumed =
        cluster_.gather(folder_ && folder_->earlier() ? to_json(*folder_->earlier()) : "").front();

    record_.machine = describe_machine();
    if (cluster_.uses_mpi()) {
      for (const std::string& json : cluster_.gather(to_json(record_)))
        record_.ranks.push_back(from_json(json).machine);
      record_.machine = record_.ranks.front();
    }
    cluster_.together([&] {
      const std::optional<Record> earlier = resumed.empty() ? std::nullopt : std::optional(from_json(resumed));
      take_settings(earlier ? resumed_settings(*earlier, request.settings) : request.settings);
      if (!earlier) return;
      check_resumable(*earlier, record_);
      record_ = *earlier;
    });
    record_.complete = false;
    for (std::size_t i = 0; i < record_.results.size(); ++i) remember(i);
  }

  void take_settings(const Arguments& settings) {
    options_ = RunOptions(settings);
    catalogue_ = Catalogue(options_);
    schedule_ = make_schedule(options_);
    record_.settings = settings_to_save(settings);
    if (schedule_.input) record_.settings.emplace_back("input_checksum", schedule_.input_checksum);
    if (!options_.with.empty()) record_.settings.emplace_back("with_checksum", catalogue_.checksum_of_guests());
  }

  void plan() {
    targets_ = find_targets(options_, catalogue_, cluster_);
    cluster_.together([&] { check_targets_remain(record_, targets_.own, cluster_.rank()); });
    record_.skipped_backends = targets_.skipped_backends;
    for (const Case& task : schedule_.cases) {
      total_rows_ += rounds_.emplace_back(plan_round(task, targets_, catalogue_, cluster_)).rows;
    }
    on_first_rank([&](ResultFolder& folder) { folder.prepare(options_.input); });
  }

  void run_case(const Case& task, const Round& round) {
    CaseRunner runner(task, options_.timeout_seconds);
    for (const std::optional<Turn>& turn : round.turns) {
      const auto done = turn ? finished_.find(identity_of(turn->blank)) : finished_.end();
      if (turn && done != finished_.end()) runner.adopt(*turn, record_.results[done->second]);
      Record own;
      // This ends once all the ranks are through, since comparing would disturb one that is still timing.
      cluster_.together([&] { own = take_turn(runner, turn && done == finished_.end() ? &*turn : nullptr); });
      cluster_.together([&] {
        if (!own.results.empty()) own.cross_checks = runner.cross_check_newest();
      });
      add(cluster_.gather(to_json(own)));
    }
  }

  /// The ranks meet once in each turn, just before the timing. So does one that has no row, or whose row fails early.
  Record take_turn(CaseRunner& runner, const Turn* turn) const {
    bool has_met = false;
    const auto meet = [&] {
      if (!std::exchange(has_met, true)) cluster_.wait_for_all();
    };
    const auto show = [&](const std::string& line) {
      if (folder_) show_progress(turn->blank, line);
    };
    try {
      Record own = turn != nullptr ? runner.run(*turn, timing_for(turn->blank.target), {show, meet}) : Record{};
      meet();
      return own;
    } catch (const InputError&) {
      meet();
      throw;
    }
  }

  [[nodiscard]] Arguments timing_for(const Target& asked) const {
    Arguments timing = options_.timing;
    timing.emplace("budget", fmt::format("{}", schedule_.budget_seconds));
    for (const auto& [target, bandwidth] : bandwidths_) {
      if (target.as_asked() == asked) timing[bandwidth_option(target.threads)] = fmt::format("{}", bandwidth);
    }
    return timing;
  }

  /// Takes each rank's record of a turn.
  void add(const std::vector<std::string>& parts) {
    const std::size_t before = record_.results.size();
    for (const std::string& json : parts) {
      const Record part = from_json(json);
      std::ranges::copy(part.results, std::back_inserter(record_.results));
      std::ranges::copy(part.cross_checks, std::back_inserter(record_.cross_checks));
      for (const Thumbnails& pictures : part.thumbnails) keep_thumbnails(record_.thumbnails, pictures);
    }
    if (record_.results.size() == before) return;
    has_new_rows_ = true;
    flag_outliers(std::span(record_.results).subspan(before));
    for (std::size_t i = before; i < record_.results.size(); ++i) remember(i);
    on_first_rank([&](ResultFolder& folder) {
      folder.save_if_due(record_);
      for (std::size_t i = before; i < record_.results.size(); ++i) show_row(record_.results[i], i + 1, total_rows_);
    });
  }

  using Identity = std::tuple<CaseKey, Target, std::string>;
  static Identity identity_of(const Result& row) { return {row.key, row.target.as_asked(), row.variant}; }

  void remember(std::size_t index) {
    const Result& row = record_.results[index];
    finished_.emplace(identity_of(row), index);
    if (row.copy_bytes_per_second > 0) bandwidths_.emplace(row.target, row.copy_bytes_per_second);
  }

  [[nodiscard]] int exit_status() const {
    const auto any = [&](Status status) { return std::ranges::count(record_.results, status, &Result::status) > 0; };
    if (any(Status::wrong) || !outputs_agree(record_)) return kWrongResult;
    if (!record_.complete) return kInterrupted;
    return any(Status::failed) || targets_.listing_failed || !any(Status::verified) ? kDeviceFailed : kDone;
  }

  Cluster cluster_;
  std::optional<ResultFolder> folder_;  ///< on the first rank
  RunOptions options_;
  Catalogue catalogue_;
  Schedule schedule_;
  Targets targets_;
  std::vector<Round> rounds_;  ///< one for each case
  std::size_t total_rows_ = 0;
  Record record_;
  bool has_new_rows_ = false;
  std::map<Identity, std::size_t> finished_;  ///< indices of the record's rows
  std::map<Target, double> bandwidths_;       ///< all of a target's rows share one roofline
};

}  // namespace

int run_suite(const RunRequest& request) { return Runner(request).run(); }

}  // namespace amasia
