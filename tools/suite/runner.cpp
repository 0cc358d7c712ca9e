#include "tools/suite/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "amasia/error.hpp"
#include "core/format.hpp"
#include "core/parse.hpp"
#include "harness/records/machine.hpp"
#include "tools/shared/exit_status.hpp"
#include "tools/suite/case_runner.hpp"
#include "tools/suite/presets.hpp"
#include "tools/suite/result_folder.hpp"
#include "tools/suite/sharing.hpp"
#include "tools/suite/targets.hpp"
#include "tools/tables/result_tables.hpp"
#include "tools/tables/study_tables.hpp"

namespace amasia {
namespace {

/// Runs every case on every target, and saves the record after each turn. Every MPI rank keeps the whole record.
class Runner {
 public:
  explicit Runner(const RunRequest& request) : cluster_(request.mpi) { start_record(request); }

  int run() {
    catch_interrupts();
    try {
      targets_ = find_targets(options_, binaries(), cluster_);
      cluster_.together([&] { check_earlier_targets(); });
      record_.skipped_backends = targets_.skipped_backends;
      on_first_rank([&](ResultFolder& folder) { folder.prepare(); });
      for (const Case& task : schedule_.cases) run_case(task);
      record_.complete = true;
    } catch (const Interrupted&) {
      if (record_.results.empty()) return kInterrupted;
    }
    if (folder_) {
      folder_->save(record_);
      folder_->save_report(record_);
      print_tables();
      fmt::print("\n{}\nSaved in {}\n", verdict(record_), folder_->path().string());
      static_cast<void>(std::fflush(stdout));
    }
    if (record_.complete) cluster_.finish();
    return exit_status();
  }

 private:
  [[nodiscard]] Binaries binaries() const { return {scratch_, options_.timeout_seconds}; }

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
      const Arguments settings = earlier ? resumed_settings(*earlier, request.settings) : request.settings;
      options_ = RunOptions(settings);
      schedule_ = make_schedule(options_, scratch_);
      record_.settings.assign(settings.begin(), settings.end());
      if (!options_.input.empty()) record_.settings.emplace_back("input_checksum", schedule_.input_checksum);
      if (!earlier) return;
      check_resumable(*earlier, record_);
      record_ = *earlier;
    });
    record_.complete = false;
  }

  /// A resumed run must not pass for complete without one of its devices, or go on with another in its place.
  void check_earlier_targets() const {
    for (const Result& row : record_.results) {
      const auto is_its = [&](const std::optional<Result>& now) {
        return now && now->target() == row.target() && now->device == row.device;
      };
      if (row.rank.value_or(0) == cluster_.rank() && std::ranges::none_of(targets_.turns, is_its)) {
        throw InputError(fmt::format("that run cannot be resumed here: it had {} on {}", row.target(), row.device));
      }
    }
  }

  void run_case(const Case& task) {
    const Binaries programs = binaries();
    CaseRunner runner(task, programs, cluster_);
    for (const std::optional<Result>& target : targets_.turns) {
      std::optional<Result> row = target ? std::optional(runner.blank_row(*target)) : std::nullopt;
      if (const Result* done = row ? finished(*row) : nullptr) {
        runner.adopt(*done);
        row.reset();
      }
      Record own = row ? runner.run(*row, child_options(*row)) : Record{};
      if (!row) cluster_.wait_for_all();
      cluster_.wait_for_all();  // comparing would disturb a rank that is still timing
      if (row) own.cross_checks = runner.cross_check_newest();
      const std::size_t before = record_.results.size();
      for (const std::string& json : cluster_.gather(to_json(own))) add(from_json(json));
      if (record_.results.size() == before) continue;
      flag_outliers(record_.results);
      on_first_rank([&](ResultFolder& folder) { folder.save(record_); });
      for (std::size_t i = before; folder_ && i < record_.results.size(); ++i) print_progress(i);
    }
  }

  [[nodiscard]] const Result* finished(const Result& blank) const {
    const auto found = std::ranges::find_if(record_.results, [&](const Result& row) {
      return row.label == blank.label && row.variant == blank.variant && row.target() == blank.target();
    });
    return found == record_.results.end() ? nullptr : &*found;
  }

  [[nodiscard]] std::vector<std::string> child_options(const Result& row) const {
    Arguments timing = options_.timing;
    timing.emplace("budget", fmt::format("{}", schedule_.budget_seconds));
    // All of a target's rows share one roofline.
    const auto known = std::ranges::find_if(
        record_.results, [&](const Result& other) { return other.is_timed() && other.target() == row.target(); });
    if (known != record_.results.end())
      timing.emplace("suite-bandwidth", fmt::format("{}", known->copy_bytes_per_second));
    std::vector<std::string> words;
    for (const auto& [name, value] : timing) words.push_back(fmt::format("--{}={}", name, value));
    return words;
  }

  void add(const Record& part) {
    record_.results.insert(record_.results.end(), part.results.begin(), part.results.end());
    record_.cross_checks.insert(record_.cross_checks.end(), part.cross_checks.begin(), part.cross_checks.end());
    if (!part.thumbnails.empty()) keep_thumbnails(part.thumbnails.front(), part.results.front());
  }

  /// One pair stands for a sweep of sizes: that of the size which suits a thumbnail best.
  void keep_thumbnails(const Thumbnails& pictures, const Result& row) {
    const auto misfit = [](const Result& of) {
      return std::abs(std::log(static_cast<double>(of.size.pixels()) / 5e5));
    };
    for (Thumbnails& kept : record_.thumbnails) {
      const auto shown = std::ranges::find(record_.results, kept.label, &Result::label);
      if (shown == record_.results.end() || shown->series() != row.series()) continue;
      if (misfit(row) < misfit(*shown)) kept = pictures;
      return;
    }
    record_.thumbnails.push_back(pictures);
  }

  void print_progress(std::size_t index) const {
    const Result& row = record_.results[index];
    const std::string total = fmt::format("{}", schedule_.cases.size() * targets_.count);
    fmt::print(stderr, "{}",
               wrapped(fmt::format("[{:>{}}/{}] ", index + 1, total.size(), total),
                       fmt::format("{}; {} {}: {}", row.label, row.target(), row.variant,
                                   row.is_timed() ? format_seconds(median(row.compute)) : outcome(row))));
  }

  void print_tables() const {
    const auto print = [](const char* heading, const Table& table) {
      if (!table.rows.empty()) fmt::print("\n{}\n{}", heading, to_terminal(table));
    };
    print("RANKS", rank_table(record_));
    print("DEVICES", device_table(record_));
    print("TIMES (medians; speed-up is over plain OpenMP)", time_table(record_));
    print("THREAD SCALING (over the fewest threads)", scaling_table(record_));
    print("CROSSOVER (each GPU against the fastest CPU target, with transfers)", crossover_table(record_));
    print("ENERGY (sustained, without transfers)", energy_table(record_));
    fmt::print("\nSTAGES\n");
    for (const Table& table : stage_tables(record_)) fmt::print("{}\n", to_terminal(table));
    fmt::print("AGREEMENT (largest difference, in grey levels)\n{}", to_terminal(agreement_table(record_)));
  }

  [[nodiscard]] int exit_status() const {
    const auto any = [&](Status status) { return std::ranges::count(record_.results, status, &Result::status) > 0; };
    if (any(Status::wrong) || !outputs_agree(record_)) return kWrongResult;
    if (!record_.complete) return kInterrupted;
    return any(Status::failed) || targets_.listing_failed || !any(Status::verified) ? kDeviceFailed : kDone;
  }

  Cluster cluster_;
  ScratchFolder scratch_;
  std::optional<ResultFolder> folder_;  ///< on the first rank
  RunOptions options_;
  Schedule schedule_;
  Targets targets_;
  Record record_;
};

}  // namespace

int run_suite(const RunRequest& request) { return Runner(request).run(); }

int print_devices() {
  const ScratchFolder scratch;
  const Record found = Binaries(scratch, 60).find_devices({kBackendNames.begin(), kBackendNames.end()});
  Table table{{"backend", "index", "memory", "units", "device"}, "lrrrl"};
  for (const Result& row : found.results) {
    const double memory = parse_number("the memory", text_of(row.device_facts, "memory_bytes"));
    table.rows.push_back({row.backend, std::to_string(row.device_index), format_amount(memory, "B"),
                          text_of(row.device_facts, "compute_units"),
                          fmt::format("{} ({})", row.device, text_of(row.device_facts, "driver"))});
  }
  for (const auto& [backend, reason] : found.skipped_backends) table.rows.push_back({backend, "none: " + reason});
  fmt::print("{}", to_terminal(table));
  return found.complete ? kDone : kDeviceFailed;
}

}  // namespace amasia
