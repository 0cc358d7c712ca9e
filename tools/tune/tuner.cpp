#include "tools/tune/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "files/output_file.hpp"
#include "files/whole_file.hpp"
#include "harness/baseline.hpp"
#include "harness/records/tuning_json.hpp"
#include "harness/running/timing_options.hpp"
#include "tools/suite/schedule.hpp"
#include "tools/suite/targets.hpp"
#include "tools/tune/outcome.hpp"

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

const Program& program_of(const Catalogue& catalogue, const Case& task, const Result& device) {
  for (const Entrant& entrant : catalogue.entrants(task, device.target.backend)) {
    if (entrant.variant == kDefaultVariant || !entrant.program->failure.empty()) return *entrant.program;
  }
  throw InputError(fmt::format("{} has nothing to tune: leave it out of --algorithms", task.algorithm->name));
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
    schedule_ = make_schedule(options_);
    std::erase_if(schedule_.cases, [](const Case& task) { return task.algorithm->is_chain(); });
    if (schedule_.cases.empty()) throw InputError("a chain has no kernel of its own: name its steps in --algorithms");
    for (const Result& device : tunable_devices(options_, catalogue_)) {
      for (const Case& task : schedule_.cases) add_search(task, device);
    }
  }

  int run() {
    catch_interrupts();
    try {
      share_budget([](const CaseTuner&) { return true; });
      // What the quick searches have left goes to the slow ones.
      share_budget(&CaseTuner::wants_more_time);
    } catch (const Interrupted&) {
      return conclude(kInterrupted);
    }
    const auto any = [&](int status) { return std::ranges::count(tuners_, status, &CaseTuner::exit_status) > 0; };
    if (any(kWrongResult)) return conclude(kWrongResult);
    return conclude(any(kDeviceFailed) ? kDeviceFailed : kDone);
  }

 private:
  void add_search(const Case& task, const Result& device) {
    const auto is_known = [this, name = device.device](const ShapeKey& key) {
      return std::ranges::any_of(tuners_, [&](const CaseTuner& other) {
        return other.device().device == name && other.search() && other.search()->result().key == key;
      });
    };
    tuners_.emplace_back(task, Turn{device, &program_of(catalogue_, task, device)}, kernel_options_,
                         CaseTuner::Hooks{[](const std::string& line) { remark(wrapped("    ", line)); }, is_known});
  }

  void share_budget(const std::function<bool(const CaseTuner&)>& is_chosen) {
    auto waiting = static_cast<double>(std::ranges::count_if(tuners_, is_chosen));
    for (std::size_t i = 0; i < tuners_.size(); ++i) {
      CaseTuner& tuner = tuners_[i];
      const double left = budget_ - clock_.elapsed();
      if (left <= 0 || !is_chosen(tuner)) continue;
      remark(wrapped(
          fmt::format("[{}/{}] ", i + 1, tuners_.size()),
          fmt::format("{}; {}; {:.0f} s of the budget are left", tuner.label(), tuner.device().target.name(), left)));
      tuner.run({left / waiting--, left, options_.timeout_seconds});
    }
  }

  [[nodiscard]] int conclude(int status) const {
    fmt::print("\n{}\n", to_terminal(gain_table(tuners_)));
    const detail::TuningFile file = tuning_file(tuners_, !kernel_options_.empty());
    if (!file.devices.empty()) {
      write_file(output_, {to_json(file)});
      fmt::print("Saved in {}. Use it with --tuning.\n", output_);
    } else if (status == kDone) {
      throw InputError("no shape was measured, so no file was written. A larger --budget may help");
    }
    return status;
  }

  Stopwatch clock_;
  double budget_;
  std::string output_;
  Arguments kernel_options_;
  RunOptions options_;
  Catalogue catalogue_;
  Schedule schedule_;
  std::vector<CaseTuner> tuners_;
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
