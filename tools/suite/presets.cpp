#include "tools/suite/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/named.hpp"
#include "core/parse.hpp"
#include "files/whole_file.hpp"

namespace amasia {
namespace {

using Json = nlohmann::json;

/// The user's image, read once here so that a bad one stops the run before it starts.
struct UserInput {
  std::string file;
  AnyImage levels;
};

std::optional<UserInput> read_user_input(std::string file, const ScratchFolder& scratch) {
  if (file.empty()) return std::nullopt;
  if (file == "-" || !std::filesystem::is_regular_file(file)) {
    const std::string copy = scratch / "standard input";
    write_file(copy, {read_file(file)});
    file = copy;
  }
  std::string conversion;
  AnyImage levels = load({.file = file}, {}, true, &conversion);
  if (!conversion.empty()) fmt::print("Converted: {}\n", conversion);
  return UserInput{file, std::move(levels)};
}

/// An algorithm that the preset does not name gets one case, with its default options.
std::vector<Json> entries_for(const Algorithm& algorithm, const Json& preset) {
  std::vector<Json> entries;
  for (const Json& entry : preset.at("cases")) {
    if (entry.at("algorithm") == algorithm.name) entries.push_back(entry);
  }
  if (entries.empty()) entries.push_back(Json::object());
  return entries;
}

std::vector<Case> cases_of(const Algorithm& algorithm, const Json& entry, const Json& preset, const RunOptions& options,
                           const std::optional<UserInput>& input) {
  Case base{&algorithm, entry.value("options", Arguments{})};
  base.source.pattern = entry.value("pattern", algorithm.default_pattern);
  std::vector<Size> sizes = options.sizes;
  // A case that names a pattern is about that pattern, whatever the user's image.
  if (input && !entry.contains("pattern")) {
    base.source.file = input->file;
    if (sizes.empty()) sizes = {surface_of(input->levels).size};
  }
  if (sizes.empty()) {
    for (const Json& size : entry.value("sizes", preset.at("sizes")))
      sizes.push_back(parse_size(size.get<std::string>()));
  }

  std::vector<Case> cases;
  for (const Size size : sizes) {
    base.size = size;
    const Problem problem = base.problem();
    if (input && !base.source.file.empty() && problem.input.is_float) problem.check_input(input->levels);
    cases.push_back(base);
  }
  return cases;
}

}  // namespace

Schedule make_schedule(const RunOptions& options, const ScratchFolder& scratch) {
  const Json preset = Json::parse(find_named(preset_files(), options.preset + ".json", "preset").text);
  const std::optional<UserInput> input = read_user_input(options.input, scratch);
  Schedule schedule{.budget_seconds = preset.at("budget_seconds"),
                    .input_checksum = input ? checksum(input->levels) : ""};
  for (const Algorithm& algorithm : algorithms()) {
    if (!options.algorithms.empty() && std::ranges::count(options.algorithms, algorithm.name) == 0) continue;
    for (const Json& entry : entries_for(algorithm, preset)) {
      for (Case& next : cases_of(algorithm, entry, preset, options, input)) {
        if (std::ranges::count(schedule.cases, next.label(), &Case::label) == 0)
          schedule.cases.push_back(std::move(next));
      }
    }
  }
  return schedule;
}

}  // namespace amasia
