#include "tools/tune/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/format.hpp"
#include "files/output_file.hpp"
#include "files/whole_file.hpp"
#include "harness/baseline.hpp"
#include "harness/records/tuning_json.hpp"
#include "harness/running/timing_options.hpp"
#include "tools/suite/schedule.hpp"
#include "tools/suite/targets.hpp"
#include "tools/tables/table.hpp"
#include "tools/tune/case_tuner.hpp"

namespace amasia {
namespace {

/// Those of `amasia run` that choose the cases and the devices.
std::vector<Option> shared_options() {
  const std::set<std::string> names = {"algorithms", "devices", "sizes",  "input",
                                       "levels",     "batch",   "layout", "portable"};
  std::vector<Option> options = run_settings();
  std::erase_if(options, [&](const Option& option) { return !names.contains(option.name); });
  return options;
}

RunOptions as_run_options(const Arguments& typed) {
  Arguments settings = only(shared_options(), typed);
  settings.insert({{"preset", given_or(typed, "preset", "tune")}, {"timeout", given_or(typed, "timeout", "60")}});
  return RunOptions(settings);
}

/// One for each model, since a file knows devices by their names.
std::vector<Result> tunable_devices(RunOptions options, const Catalogue& catalogue) {
  for (const std::string& backend : catalogue.backends()) {
    const Program* program = catalogue.program_for(backend);
    if (program != nullptr && program->offer.is_tunable) options.backends.push_back(backend);
  }
  if (options.backends.empty()) throw DeviceError("only OpenCL has work shapes to tune, and it is not in this build");
  for (const Target& device : options.devices) {
    if (!allows(options.backends, device.backend))
      throw InputError(fmt::format("only OpenCL devices have work shapes to tune, not {}", device.name()));
  }
  Cluster alone(false);
  std::vector<Result> devices = find_targets(options, catalogue, alone).own;
  std::set<std::string> names;
  std::erase_if(devices, [&](const Result& device) { return !names.insert(device.device).second; });
  return devices;
}

class Tuner {
 public:
  explicit Tuner(const Arguments& typed)
      : budget_(parse_seconds("--budget", given_or(typed, "budget", "600"))),
        output_(given_or(typed, "output", "tuning.json")),
        kernel_options_(typed.contains("portable") ? Arguments{{"portable", "true"}} : Arguments{}),
        options_(as_run_options(typed)),
        catalogue_(options_) {
    check_writable(output_);
    refuse_to_destroy(output_, options_.input, "the input");
  }

  int run() {
    const Schedule schedule = make_schedule(options_);
    const std::vector<Result> devices = tunable_devices(options_, catalogue_);
    total_ = devices.size() * schedule.cases.size();
    catch_interrupts();
    try {
      for (const Result& device : devices) {
        file_.devices.push_back({device.device, text_of(device.device_facts, "driver"), !kernel_options_.empty()});
        table_.rows.push_back({fmt::format("{}: {}", device.target.name(), device.device)});
        for (const Case& task : schedule.cases) tune(task, device);
      }
    } catch (const Interrupted&) {
      status_ = kInterrupted;
    }
    std::erase_if(file_.devices, [](const TunedDevice& device) { return device.shapes.empty(); });
    fmt::print("\n{}\n", to_terminal(table_));
    if (file_.devices.empty()) {
      if (status_ == kDone)
        throw InputError("no shape was measured, so no file was written. A larger --budget may help");
      fmt::print("No shape was measured, so no file was written.\n");
      return status_;
    }
    write_file(output_, {to_json(file_)});
    fmt::print("Saved in {}. Use it with --tuning.\n", output_);
    return status_;
  }

 private:
  [[nodiscard]] const Program* program_of(const Case& task, const Result& device) const {
    for (const Entrant& entrant : catalogue_.entrants(task, device.target.backend)) {
      if (entrant.variant == kDefaultVariant || !entrant.program->failure.empty()) return entrant.program;
    }
    return nullptr;
  }

  void tune(const Case& task, const Result& device) {
    const std::string label = task.key().label();
    const double left = budget_ - clock_.elapsed();
    const Allowance allowance{left / static_cast<double>(total_ - started_++), left, options_.timeout_seconds};
    const Program* program = program_of(task, device);
    if (left <= 0 || program == nullptr) {
      table_.rows.push_back({label, left <= 0 ? "the budget ran out" : "it has no tuned variant"});
      return;
    }
    remark(wrapped(fmt::format("[{}/{}] ", started_, total_),
                   fmt::format("{}; {}; {:.0f} s of the budget are left", label, device.target.name(), left)));
    const auto is_known = [&](const ShapeKey& key) {
      return std::ranges::count(file_.devices.back().shapes, key, &TunedShape::key) > 0;
    };
    CaseTuner tuner(task, {device, program}, kernel_options_, allowance,
                    {[](const std::string& line) { remark(wrapped("    ", line)); }, is_known});
    try {
      tuner.run();
    } catch (const Interrupted&) {
      keep(label, tuner);
      throw;
    }
    keep(label, tuner);
  }

  void keep(const std::string& label, const CaseTuner& tuner) {
    if (status_ != kWrongResult && tuner.exit_status() != kDone) status_ = tuner.exit_status();
    const std::optional<Search>& search = tuner.search();
    if (search && search->result().default_seconds > 0) {
      TunedShape& kept = file_.devices.back().shapes.emplace_back(search->result());
      kept.case_label = label;
      table_.rows.push_back({label, std::to_string(search->tried()), std::to_string(tuner.failures()),
                             format_seconds(kept.default_seconds), format_seconds(kept.seconds),
                             fmt::format("{:.2f}x", kept.default_seconds / kept.seconds),
                             kept.shape ? to_text(*kept.shape) : "the default"});
    }
    if (!tuner.obstacle().empty()) table_.rows.push_back({label, tuner.obstacle()});
  }

  Stopwatch clock_;
  double budget_;
  std::string output_;
  Arguments kernel_options_;
  RunOptions options_;
  Catalogue catalogue_;
  std::size_t total_ = 0;  ///< searches
  std::size_t started_ = 0;
  detail::TuningFile file_;
  Table table_{{"case", "tried", "failed", "default", "best", "gain", "shape"}, "lrrrrrl"};
  int status_ = kDone;
};

}  // namespace

std::vector<Option> tune_options() {
  std::vector<Option> options = shared_options();
  options.insert(options.end(), {{"preset", "NAME", "The cases, as in 'amasia run' (tune)"},
                                 {"budget", "SECONDS", "For the whole search (600)"},
                                 {"timeout", "SECONDS", "Give up on one shape after this long (60)"},
                                 {"output", "FILE", "The tuning file (tuning.json)"}});
  return options;
}

int run_tuner(const Arguments& typed) { return Tuner(typed).run(); }

}  // namespace amasia
