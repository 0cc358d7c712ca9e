#include "tools/suite/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/host/host_memory.hpp"
#include "files/whole_file.hpp"
#include "harness/running/job_input.hpp"
#include "tools/suite/presets.hpp"

namespace amasia {
namespace {

struct UserInput {
  Source source;
  Size size;
};

std::vector<Case> cases_of(const Algorithm& algorithm, const Preset::Entry& entry, Packing layout,
                           const RunOptions& options, const std::optional<UserInput>& input) {
  Case task{&algorithm, entry.options};
  std::vector<BatchSize> sizes = options.sizes.empty() ? entry.sizes : options.sizes;
  if (input && !entry.pattern) {
    task.source = input->source;
    if (options.sizes.empty() && !sizes.empty()) sizes = {input->size};
  }
  task.source.pattern = entry.pattern.value_or(algorithm.default_pattern);

  std::vector<Case> cases;
  const auto add = [&](const std::vector<BatchSize>& shapes, Packing own_layout) {
    for (const BatchSize shape : shapes) {
      task.size = shape.frame;
      task.frames = shape.frames;
      task.layout = own_layout;
      apply_batch_options(options.batch, cases.emplace_back(task));
      try {
        static_cast<void>(cases.back().problem());
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", cases.back().key().label(), error.what()));
      }
    }
  };
  add(sizes, layout);
  if (options.sizes.empty()) add(entry.batches, Packing::packed);
  return cases;
}

std::vector<Case> cases_for(const Preset& preset, const RunOptions& options, const std::optional<UserInput>& input) {
  std::vector<Case> cases;
  std::set<CaseKey> seen;
  for (const Algorithm& algorithm : algorithms()) {
    if (!allows(options.algorithms, algorithm.name)) continue;
    for (auto [entry, end] = preset.entries.equal_range(algorithm.name); entry != end; ++entry) {
      for (const Case& task : cases_of(algorithm, entry->second, preset.layout, options, input)) {
        if (seen.insert(task.key()).second) cases.push_back(task);
      }
    }
  }
  if (cases.empty()) throw InputError(fmt::format("the preset '{}' has no case of those algorithms", options.preset));
  return cases;
}

/// Rows that do not fit are skipped. If all on the user's image would be, decoding it is a waste.
void require_memory_for_any(const std::vector<Case>& cases) {
  std::optional<std::size_t> least;
  for (const Case& task : cases) {
    const Problem problem = task.problem();
    const std::size_t bytes = problem.input.bytes() + working_bytes(problem, Reference::saved);
    if (!task.source.file.empty()) least = std::min(bytes, least.value_or(bytes));
  }
  require_host_memory(least.value_or(0));
}

}  // namespace

Schedule make_schedule(const RunOptions& options) {
  const Preset preset = find_preset(options.preset);
  Schedule schedule{.budget_seconds = preset.budget_seconds,
                    .launches = options.launches.value_or(preset.launches),
                    .is_streamed = preset.is_streamed,
                    .preset_checksum = preset.checksum};
  if (options.input.empty()) {
    schedule.cases = cases_for(preset, options, {});
    return schedule;
  }

  const Source source{.file = schedule.input.emplace(read_file(options.input)).path(),
                      .name = options.input == "-" ? "standard input" : options.input,
                      .levels = options.levels};
  const auto admit = [&](BatchSize size) {
    schedule.cases = cases_for(preset, options, UserInput{source, size.frame});
    require_memory_for_any(schedule.cases);
  };
  // The first frame gives the cases their size. The file is then read as they will, so that a fault stops the run now.
  std::string unheeded;
  load({.file = source.file, .name = source.name}, {}, {.options = {.advice = &unheeded}, .admit = admit});
  const FileSummary summary = check_file_of(schedule.cases);
  if (!summary.conversion.empty()) fmt::print("Converted: {}\n", summary.conversion);
  schedule.input_checksum = summary.checksum;
  return schedule;
}

}  // namespace amasia
