#include "tools/suite/binaries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "build_info.hpp"
#include "core/text.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

fs::path binary_for(const Algorithm& algorithm, const std::string& backend) {
  return fs::read_symlink("/proc/self/exe").parent_path() / (algorithm.name + "_" + backend);
}

std::string why_absent(const std::string& backend) {
  for (const std::string& omission : split(build::kLeftOut, ';')) {
    if (omission.starts_with(backend + ": ")) return omission.substr(backend.size() + 2);
  }
  return "its binaries are not beside this program";
}

std::vector<std::string> command_for(const Case& task, const std::string& backend) {
  std::vector<std::string> command = {binary_for(*task.algorithm, backend)};
  Arguments arguments = task.arguments;
  // Rodinia's syntax has no size without these, so the defaults are spelled out.
  for (const std::string& name : task.algorithm->positional) {
    command.push_back(text_of(task.problem().parameters, name));
    arguments.erase(name);
  }
  command.push_back(fmt::to_string(task.size.rows));
  command.push_back(fmt::to_string(task.size.cols));
  for (const auto& [name, value] : arguments) command.push_back(fmt::format("--{}={}", name, value));
  command.push_back(task.source.file.empty() ? "--pattern=" + task.source.pattern : "--input=" + task.source.file);
  return command;
}

}  // namespace

void Binaries::Outcome::explain(Result& row) const {
  const bool is_skipped = record && record->results.size() == 1 && record->results[0].status == Status::skipped;
  row.status = is_skipped ? Status::skipped : Status::failed;
  row.message = is_skipped ? record->results[0].message : failure;
}

Binaries::Outcome Binaries::run_for_record(std::vector<std::string> command,
                                           const std::function<void()>& when_stopped) const {
  const fs::path json = scratch_ / "child.json";
  fs::remove(json);
  command.push_back("--json=" + json.string());
  Outcome outcome{.failure = run_child(command, scratch_ / "log", timeout_seconds_, when_stopped)};
  try {
    outcome.record = read_record(json);
  } catch (const InputError&) {
    if (outcome.failure.empty()) outcome.failure = "it left no readable result";
  }
  return outcome;
}

Record Binaries::find_devices(const std::vector<std::string>& backends) const {
  Record all;
  for (const std::string& backend : backends) {
    const auto built = std::ranges::find_if(
        algorithms(), [&](const Algorithm& algorithm) { return fs::exists(binary_for(algorithm, backend)); });
    if (built == algorithms().end()) {
      all.skipped_backends.push_back({backend, why_absent(backend)});
      continue;
    }
    const auto [found, failure] = run_for_record({binary_for(*built, backend), "--suite-list-devices"});
    if (!found || !failure.empty()) {
      all.skipped_backends.push_back({backend, "listing its devices failed: " + failure});
      all.complete = false;
      continue;
    }
    all.results.insert(all.results.end(), found->results.begin(), found->results.end());
    all.skipped_backends.insert(all.skipped_backends.end(), found->skipped_backends.begin(),
                                found->skipped_backends.end());
  }
  return all;
}

std::optional<Result> Binaries::save_reference(const Case& task, const std::string& backend, const fs::path& to) const {
  std::vector<std::string> command = command_for(task, backend);
  command.push_back("--suite-save-reference=" + to.string());
  const Outcome outcome = run_for_record(command);
  if (outcome.failure.empty()) return std::nullopt;
  Result excuse;
  outcome.explain(excuse);
  excuse.message = "no reference: " + excuse.message;
  return excuse;
}

Record Binaries::run(const Case& task, Result blank, const std::vector<std::string>& options,
                     const std::function<void()>& before_timing) const {
  std::vector<std::string> command = command_for(task, blank.backend);
  command.push_back("--variant=" + blank.variant);
  command.push_back(fmt::format("--device={}", blank.device_index));
  if (blank.threads > 0) command.push_back(fmt::format("--threads={}", blank.threads));
  if (before_timing) command.emplace_back("--suite-wait");
  command.insert(command.end(), options.begin(), options.end());

  Outcome outcome = run_for_record(command, before_timing);
  if (outcome.record && outcome.record->results.size() == 1) {
    Result& result = outcome.record->results.front();
    result.label = blank.label;
    result.rank = blank.rank;
    result.host = blank.host;
    for (Thumbnails& pictures : outcome.record->thumbnails) pictures.label = blank.label;
    if (outcome.failure.empty() || result.status == Status::wrong) return *outcome.record;
  }
  outcome.explain(blank);
  return {.results = {blank}};
}

}  // namespace amasia
