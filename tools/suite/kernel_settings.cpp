#include "tools/suite/kernel_settings.hpp"

#include <fmt/format.h>

#include "files/whole_file.hpp"
#include "harness/records/tuning_json.hpp"

namespace amasia {

KernelSettings::KernelSettings(const Arguments& settings) : is_portable_(settings.contains("portable")) {
  const std::string* path = given(settings, "tuning");
  if (path == nullptr) return;
  const std::string text = read_file(*path);
  tuning_ = parse_tuning(text, *path);
  copy_.emplace(text);
  checksum_ = fmt::format("{:016x}", std::hash<std::string>()(text));
}

void KernelSettings::check(const std::vector<Result>& targets, const Catalogue& catalogue,
                           double timeout_seconds) const {
  if (!tuning_) return;
  std::optional<std::string> other_device;
  bool is_used = false;
  for (const Result& target : targets) {
    const Program* program = catalogue.program_for(target.target.backend);
    Arguments options = options_for({target, program});
    if (!options.contains("tuning")) {
      if (program->offer.is_tunable) other_device = target.device;
      continue;
    }
    is_used = true;
    options["device"] = std::to_string(target.target.index.value_or(0));
    // A device that fails here fails its rows too, and they say why.
    const std::string fault = run_worker_of(*program, "check-tuning", options, timeout_seconds).answer.value_or("");
    if (!fault.empty()) throw InputError(fault);
  }
  if (is_used) return;
  if (other_device) static_cast<void>(tuning_->of(*other_device));
  throw InputError("--tuning is for OpenCL devices, and this run has none");
}

Arguments KernelSettings::options_for(const Turn& turn) const {
  Arguments options;
  if (!turn.program->offer.is_tunable) return options;
  if (is_portable_) options["portable"] = "true";
  if (copy_ && tuning_->has(turn.blank.device)) options["tuning"] = copy_->path();
  return options;
}

}  // namespace amasia
