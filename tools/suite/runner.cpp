#include "tools/suite/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/records/launches.hpp"
#include "harness/records/machine.hpp"
#include "tools/suite/case_runner.hpp"
#include "tools/suite/kernel_settings.hpp"
#include "tools/suite/result_folder.hpp"
#include "tools/suite/resuming.hpp"
#include "tools/suite/schedule.hpp"
#include "tools/suite/screen.hpp"
#include "tools/suite/sharing.hpp"
#include "tools/suite/targets.hpp"
#include "tools/tables/result_tables.hpp"
#include "tools/tables/scores.hpp"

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
  explicit Runner(const RunRequest& request) : cluster_(request.mpi), screen_(request.verbose) {
    start_record(request);
  }

  int run() {
    catch_interrupts();
    try {
      plan();
      run_launches();
      record_.complete = true;
    } catch (const Interrupted&) {
      if (record_.results.empty()) return kInterrupted;
    } catch (...) {
      if (folder_ && has_new_rows_) folder_->save(record_);
      throw;
    }
    if (folder_) {
      record_.scores = score_facts(record_);
      folder_->save(record_);
      folder_->save_report(record_);
      screen_.conclude(record_, folder_->path(), folder_->report_path());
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
      const Facts settings = record_.settings;
      record_ = *earlier;
      record_.settings = settings;
    });
    record_.complete = false;
    record_.scores.clear();
    for (const Result& row : std::exchange(record_.results, {})) store(row);
  }

  void take_settings(const Arguments& settings) {
    options_ = RunOptions(settings);
    catalogue_ = Catalogue(options_);
    schedule_ = make_schedule(options_);
    kernels_ = KernelSettings(settings);
    record_.settings = settings_to_save(settings);
    if (settings.contains("tuning")) record_.settings.emplace_back("tuning_checksum", kernels_.checksum());
    if (!schedule_.preset_checksum.empty()) record_.settings.emplace_back("preset_checksum", schedule_.preset_checksum);
    if (schedule_.input) record_.settings.emplace_back("input_checksum", schedule_.input_checksum);
    if (!options_.with.empty()) record_.settings.emplace_back("with_checksum", catalogue_.checksum_of_guests());
  }

  void plan() {
    targets_ = find_targets(options_, catalogue_, cluster_);
    cluster_.together([&] { check_targets_remain(record_, targets_.own, cluster_.rank()); });
    cluster_.together([&] { kernels_.check(targets_.own, catalogue_, options_.timeout_seconds); });
    record_.skipped_backends = targets_.skipped_backends;
    for (const Case& task : schedule_.cases) {
      total_rows_ += rounds_.emplace_back(plan_round(task, targets_, catalogue_, cluster_)).rows;
    }
    on_first_rank([&](ResultFolder& folder) { folder.prepare(options_.input, text_of(record_.settings, "tuning")); });
    if (folder_ && is_long()) Screen::announce_long_run(total_rows_, schedule_.launches);
  }

  /// Whether it should take over five minutes, at a few nanoseconds for a pixel and a step.
  [[nodiscard]] bool is_long() const {
    double seconds = 0;
    for (std::size_t i = 0; i < rounds_.size(); ++i) {
      const Case& task = schedule_.cases[i];
      const double work =
          3e-9 * static_cast<double>(task.size.pixels() * task.frames) * std::max(task.problem().steps, 1);
      seconds += static_cast<double>(rounds_[i].turns.size()) * (schedule_.budget_seconds + work);
    }
    return seconds * static_cast<double>(schedule_.launches) > 300;
  }

  /// Each launch goes through all the rows, so that a slow spell of the machine falls on them all alike.
  void run_launches() {
    constexpr std::size_t kMostReferences = 256;  // each is an open file
    std::vector<CaseRunner> runners;
    runners.reserve(rounds_.size());
    for (const Case& task : schedule_.cases) runners.emplace_back(task, options_.timeout_seconds);
    for (std::size_t launch = 0; launch < schedule_.launches; ++launch) {
      if (folder_ && schedule_.launches > 1) screen_.show_launch(launch + 1, schedule_.launches);
      for (std::size_t i = 0; i < runners.size(); ++i) {
        run_round(runners[i], rounds_[i], launch);
        runners[i].forget_outputs();
        if (launch + 1 == schedule_.launches || i >= kMostReferences) runners[i].forget_reference();
      }
    }
  }

  void run_round(CaseRunner& runner, const Round& round, std::size_t launch) {
    for (const std::optional<Turn>& turn : round.turns) {
      const Result* so_far = turn ? recorded(turn->blank) : nullptr;
      if (turn && so_far != nullptr && launch == 0) runner.adopt(*turn, *so_far);
      const bool is_due = so_far == nullptr || (so_far->is_timed() && so_far->launches() == launch);
      Record own;
      // This ends once all the ranks are through, since comparing would disturb one that is still timing.
      cluster_.together([&] { own = take_turn(runner, turn && is_due ? &*turn : nullptr); });
      cluster_.together([&] {
        if (launch == 0 && !own.results.empty()) own.cross_checks = runner.cross_check_newest();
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
      if (folder_) screen_.show_progress(turn->blank, line);
    };
    try {
      Record own = turn != nullptr ? launch_row(runner, *turn, {show, meet}) : Record{};
      meet();
      return own;
    } catch (const InputError&) {
      meet();
      throw;
    }
  }

  Record launch_row(CaseRunner& runner, const Turn& turn, const Listener& listener) const {
    Arguments options = options_.timing;
    options.emplace("budget", fmt::format("{}", schedule_.budget_seconds));
    if (schedule_.is_streamed) options.emplace("streamed", "true");
    options.merge(kernels_.options_for(turn));
    for (const auto& [target, ceilings] : ceilings_) {
      for (const auto& [name, rate] : ceilings) {
        // With several launches, each has a copy of its own.
        if (target.as_asked() == turn.blank.target && (name != "memory" || schedule_.launches == 1))
          options[ceiling_option(name, target.threads)] = fmt::format("{}", rate);
      }
    }
    const Result* so_far = recorded(turn.blank);
    options["fewest-samples"] = std::to_string(ceil_div(kFewestSamples, schedule_.launches));
    if (so_far == nullptr) return runner.run(turn, options, listener);
    // With as many samples each, the launches weigh the same in the row's median.
    options["fewest-samples"] = options["most-samples"] = std::to_string(so_far->compute.size() / so_far->launches());
    options.erase("energy");
    return runner.run_again(turn, options, listener);
  }

  /// Takes each rank's record of a turn.
  void add(const std::vector<std::string>& parts) {
    std::vector<Result> launched;
    for (const std::string& json : parts) {
      const Record part = from_json(json);
      std::ranges::copy(part.results, std::back_inserter(launched));
      std::ranges::copy(part.cross_checks, std::back_inserter(record_.cross_checks));
      for (const Thumbnails& pictures : part.thumbnails) keep_thumbnails(record_.thumbnails, pictures);
    }
    if (launched.empty()) return;
    has_new_rows_ = true;

    std::vector<Result> rows = launched;
    for (Result& row : rows) {
      if (const Result* so_far = recorded(row)) row = with_launch(*so_far, row);
    }
    flag_outliers(rows);
    for (const Result& row : rows) store(row);
    on_first_rank([&](ResultFolder& folder) {
      folder.save_if_due(record_);
      for (const Result& row : launched) screen_.show_row(row, indices_.at(identity_of(row)) + 1, total_rows_);
    });
  }

  using Identity = std::tuple<CaseKey, Target, std::string>;
  static Identity identity_of(const Result& row) { return {row.key, row.target.as_asked(), row.variant}; }

  /// The row with its launches so far, or null.
  [[nodiscard]] const Result* recorded(const Result& row) const {
    const auto found = indices_.find(identity_of(row));
    return found == indices_.end() ? nullptr : &record_.results[found->second];
  }

  void store(const Result& row) {
    const auto [entry, is_new] = indices_.emplace(identity_of(row), record_.results.size());
    (is_new ? record_.results.emplace_back() : record_.results[entry->second]) = row;
    if (!row.ceilings.empty() && !row.is_starved()) ceilings_.emplace(row.target, row.ceilings);
  }

  [[nodiscard]] int exit_status() const {
    const auto any = [&](Status status) { return std::ranges::count(record_.results, status, &Result::status) > 0; };
    if (any(Status::wrong) || !outputs_agree(record_)) return kWrongResult;
    if (!record_.complete) return kInterrupted;
    return any(Status::failed) || targets_.listing_failed || !any(Status::verified) ? kDeviceFailed : kDone;
  }

  Cluster cluster_;
  Screen screen_;
  std::optional<ResultFolder> folder_;  ///< on the first rank
  RunOptions options_;
  Catalogue catalogue_;
  Schedule schedule_;
  KernelSettings kernels_;
  Targets targets_;
  std::vector<Round> rounds_;  ///< one for each case
  std::size_t total_rows_ = 0;
  Record record_;
  bool has_new_rows_ = false;
  std::map<Identity, std::size_t> indices_;  ///< of the record's rows
  std::map<Target, Amounts> ceilings_;       ///< which a target's rows share, to save time
};

}  // namespace

int run_suite(const RunRequest& request) { return Runner(request).run(); }

}  // namespace amasia
