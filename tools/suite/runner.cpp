#include "tools/suite/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "amasia/error.hpp"
#include "core/text.hpp"
#include "files/whole_file.hpp"
#include "records/machine.hpp"
#include "tools/shared/exit_status.hpp"
#include "tools/suite/binaries.hpp"
#include "tools/suite/presets.hpp"
#include "tools/tables/result_tables.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

/// Runs every case on every target, and saves the record after each row.
class Runner {
 public:
  explicit Runner(const RunOptions& options)
      : options_(options), schedule_(make_schedule(options, scratch_)), binaries_(scratch_, options.timeout_seconds) {
    record_.machine = describe_machine();
    record_.complete = false;
  }

  int run() {
    catch_interrupts();
    try {
      find_targets();
      prepare_folder();
      for (const Case& task : schedule_.cases) run_case(task);
      record_.complete = true;
    } catch (const Interrupted&) {
      if (record_.results.empty()) return kInterrupted;
    }
    save();
    print_tables();
    return exit_status();
  }

 private:
  void find_targets() {
    std::vector<std::string> backends = options_.backends;
    if (backends.empty()) backends.assign(kBackendNames.begin(), kBackendNames.end());
    const Record found = binaries_.find_devices(backends);
    record_.skipped_backends = found.skipped_backends;
    listing_failed_ = !found.complete;
    if (found.results.empty() || (!options_.backends.empty() && !found.skipped_backends.empty())) {
      const auto& [backend, reason] = found.skipped_backends.front();
      throw DeviceError(fmt::format("{} cannot run: {}", backend, reason));
    }
    for (Result target : found.results) {
      for (const Variant variant : {Variant::plain, Variant::tuned}) {
        target.variant = name_of(variant);
        if (options_.variants.empty() || std::ranges::count(options_.variants, variant) > 0) targets_.push_back(target);
      }
    }
  }

  void prepare_folder() {
    std::string stamp = text_of(record_.machine, "date");
    std::erase(stamp, ':');
    folder_ = options_.out.empty() ? fs::path("results/local") / stamp : fs::path(options_.out);
    fs::create_directories(folder_);
    check_writable(folder_ / "results.json");
    check_writable(folder_ / "results.csv");
  }

  static Result blank_row(const Case& task, const Result& target) {
    Result row = task.blank_result();
    row.backend = target.backend;
    row.variant = target.variant;
    row.device = target.device;
    row.device_index = target.device_index;
    row.threads = target.threads;
    row.device_facts = target.device_facts;
    return row;
  }

  void run_case(const Case& task) {
    const std::string failure = binaries_.save_reference(task, targets_.front().backend, scratch_ / "reference");
    const std::size_t first_row = record_.results.size();
    for (const Result& target : targets_) {
      Result row = blank_row(task, target);
      if (failure.empty()) {
        row = binaries_.run(task, row, child_options(row));
      } else {
        row.message = "no reference: " + failure;
      }
      if (row.is_timed()) bandwidths_.emplace(row.target(), row.copy_bytes_per_second);
      record_.results.push_back(std::move(row));
      cross_check(task.problem(), first_row);
      save();
      print_progress(record_.results.back());
    }
    for (std::size_t row = first_row; row < record_.results.size(); ++row) fs::remove(output_of(row));
  }

  [[nodiscard]] fs::path output_of(std::size_t row) const { return scratch_ / fmt::format("output-{}", row); }

  [[nodiscard]] std::vector<std::string> child_options(const Result& row) const {
    std::vector<std::string> words = {"--suite-reference=" + (scratch_ / "reference").string(),
                                      "--suite-samples=" + output_of(record_.results.size()).string(),
                                      fmt::format("--budget={}", schedule_.budget_seconds)};
    if (options_.repeat) words.push_back(fmt::format("--repeat={}", *options_.repeat));
    // All of a target's rows share one roofline.
    if (const auto known = bandwidths_.find(row.target()); known != bandwidths_.end()) {
      words.push_back(fmt::format("--suite-bandwidth={}", known->second));
    }
    return words;
  }

  /// Compares the newest row's output with those of the same variant on the targets before it.
  void cross_check(const Problem& problem, std::size_t first_row) {
    const std::size_t newest = record_.results.size() - 1;
    const Result& row = record_.results[newest];
    if (!row.agreement) return;
    std::optional<AnyImage> output;
    for (std::size_t i = first_row; i < newest; ++i) {
      const Result& other = record_.results[i];
      if (other.variant != row.variant || !other.agreement) continue;
      if (!output) output = read_samples(output_of(newest), problem.output);
      // Each may be a whole tolerance from the reference, on opposite sides.
      const Agreement agreement =
          compare_images(*output, read_samples(output_of(i), problem.output), 2 * problem.tolerance);
      record_.cross_checks.push_back({row.label, row.variant, row.target(), other.target(), agreement});
    }
  }

  void save() const {
    write_file(folder_ / "results.json", {to_json(record_)});
    write_file(folder_ / "results.csv", {to_csv(record_)});
  }

  void print_progress(const Result& row) const {
    const std::string total = fmt::format("{}", schedule_.cases.size() * targets_.size());
    fmt::print(stderr, "{}",
               wrapped(fmt::format("[{:>{}}/{}] ", record_.results.size(), total.size(), total),
                       fmt::format("{}; {} {}: {}", row.label, row.target(), row.variant,
                                   row.is_timed() ? format_seconds(median(row.compute)) : outcome(row))));
  }

  void print_tables() const {
    fmt::print("\nDEVICES\n{}", to_terminal(device_table(record_)));
    fmt::print("\nTIMES (medians; speed-up is over plain OpenMP)\n{}", to_terminal(time_table(record_)));
    fmt::print("\nSTAGES\n");
    for (const Table& table : stage_tables(record_)) fmt::print("{}\n", to_terminal(table));
    fmt::print("AGREEMENT (largest difference, in grey levels)\n{}", to_terminal(agreement_table(record_)));
    fmt::print("\n{}\nSaved in {}\n", verdict(record_), folder_.string());
  }

  [[nodiscard]] int exit_status() const {
    const auto any = [&](Status status) { return std::ranges::count(record_.results, status, &Result::status) > 0; };
    const bool outputs_agree = std::ranges::all_of(record_.cross_checks, &Agreement::holds, &CrossCheck::agreement);
    if (any(Status::wrong) || !outputs_agree) return kWrongResult;
    if (!record_.complete) return kInterrupted;
    return any(Status::failed) || listing_failed_ || !any(Status::verified) ? kDeviceFailed : kDone;
  }

  const RunOptions& options_;
  ScratchFolder scratch_;
  Schedule schedule_;
  Binaries binaries_;
  std::vector<Result> targets_;  ///< blank results, one for each device and variant
  bool listing_failed_ = false;
  std::map<std::string, double> bandwidths_;
  fs::path folder_;
  Record record_;
};

}  // namespace

int run_suite(const RunOptions& options) { return Runner(options).run(); }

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
