#include "tools/suite/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text/named.hpp"
#include "core/text/parse.hpp"
#include "core/text/text.hpp"
#include "files/whole_file.hpp"
#include "harness/records/json_fields.hpp"
#include "harness/running/timing_options.hpp"

namespace amasia {
namespace {

void check_names(const Json& object, const std::vector<std::string>& choices, std::string_view kind = "field") {
  if (!object.is_object()) throw InputError("it must be an object, in { and }");
  for (const auto& item : object.items()) {
    if (std::ranges::count(choices, item.key()) > 0) continue;
    throw InputError(fmt::format("there is no {} '{}': {}", kind, abridged(item.key()),
                                 choices.empty() ? "it has none" : "choose from " + join(choices, ", ")));
  }
}

/// One value or a list of them, each of which `parse` gets as it would be typed.
template <class Parse>
auto one_or_more(Parse parse) {
  return [parse](const Json& json) {
    const auto read = [&](const Json& value) {
      if (value.is_structured() || value.is_null()) throw InputError("it must be text, a number, true or false");
      return parse(value.is_string() ? value.get<std::string>() : value.dump());
    };
    return json.is_array() ? list_of(read)(json) : std::vector{read(json)};
  };
}

void read_shapes(const Json& json, Preset::Entry& entry) {
  optional(json, "sizes", entry.sizes, one_or_more(parse_batch_size));
  optional(json, "batches", entry.batches, one_or_more(parse_batch_size));
}

/// Every combination of the options' values.
std::vector<Arguments> read_sweep(const Json& json, const Algorithm& algorithm) {
  constexpr std::size_t kMostCombinations = 10'000;
  std::vector<std::string> names(algorithm.options.size());
  std::ranges::transform(algorithm.options, names.begin(), &Option::name);
  check_names(json, names, "option");
  std::vector<Arguments> all(1);
  for (const Option& option : algorithm.options) {
    if (!json.contains(option.name)) continue;
    const bool is_flag = option.placeholder.empty();
    const auto values = required(json, option.name, one_or_more([&](const std::string& text) {
                                   if (is_flag && text != "true" && text != "false")
                                     throw InputError("it is true or false");
                                   return text;
                                 }));
    if (values.empty() || values.size() * all.size() > kMostCombinations)
      throw InputError(
          fmt::format("{}: a case has from 1 to {} combinations of values", option.name, kMostCombinations));
    for (const Arguments& earlier : std::exchange(all, {})) {
      for (const std::string& value : values) {
        all.push_back(earlier);
        if (!is_flag || value == "true") all.back()[option.name] = value;
      }
    }
  }
  for (const Arguments& arguments : all) static_cast<void>(algorithm.configure(arguments));
  return all;
}

void add_case(const Json& json, Preset::Entry entry, Preset& preset) {
  check_names(json, {"algorithm", "options", "pattern", "sizes", "batches"});
  const Algorithm& algorithm =
      *required(json, "algorithm", [](const Json& name) { return &find_algorithm(kText(name)); });
  read_shapes(json, entry);
  if (entry.sizes.empty() && entry.batches.empty()) entry.sizes = {algorithm.default_size};
  std::vector<Arguments> sweep(1);
  optional(json, "options", sweep, [&](const Json& options) { return read_sweep(options, algorithm); });
  std::vector<std::optional<std::string>> patterns(1);
  optional(json, "pattern", patterns,
           one_or_more([](const std::string& name) { return std::optional(std::string(find_pattern(name).name)); }));
  for (const Arguments& options : sweep) {
    entry.options = options;
    for (const std::optional<std::string>& pattern : patterns) {
      entry.pattern = pattern;
      preset.entries.emplace(algorithm.name, entry);
    }
  }
}

Preset read_preset(std::string_view text, bool has_every_algorithm) {
  const Json json = parse_json(text);
  check_names(json, {"cases", "sizes", "batches", "layout", "budget_seconds", "launches", "streamed"});
  Preset preset;
  optional(json, "budget_seconds", preset.budget_seconds,
           [](const Json& value) { return parse_seconds("it", value.dump()); });
  optional(json, "launches", preset.launches,
           [](const Json& value) { return static_cast<std::size_t>(parse_integer("it", value.dump(), 1, 1000)); });
  optional(json, "layout", preset.layout, [](const Json& name) { return parse_layout(kText(name)); });
  optional(json, "streamed", preset.is_streamed);
  Preset::Entry usual;
  read_shapes(json, usual);
  required(json, "cases", list_of([&](const Json& one) {
             add_case(one, usual, preset);
             return true;
           }));
  for (const Algorithm& algorithm : algorithms()) {
    if (has_every_algorithm && !preset.entries.contains(algorithm.name)) preset.entries.emplace(algorithm.name, usual);
  }
  if (preset.entries.empty()) throw InputError("it has no cases");
  return preset;
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : preset_files()) names.push_back(std::filesystem::path(file.name).stem());
  return names;
}

Preset find_preset(const std::string& name) {
  if (std::ranges::count(preset_names(), name) > 0)
    return read_preset(find_named(preset_files(), name + ".json", "preset").text, true);
  if (!std::filesystem::exists(name))
    throw InputError(fmt::format("--preset is {} or a file, not '{}'", join(preset_names(), " or "), name));
  const std::string text = read_file(name);
  Preset preset = inside(fmt::format("in the preset '{}'", name), [&] { return read_preset(text, false); });
  preset.checksum = fmt::format("{:016x}", std::hash<std::string>()(text));
  return preset;
}

BatchSize parse_batch_size(const std::string& text) {
  const std::size_t first = text.find_first_of("xX");
  if (first == text.find_last_of("xX")) return parse_size(text);
  const auto frames = parse_integer("the number of frames", text.substr(0, first), 1, 1 << 24);
  return {static_cast<std::size_t>(frames), parse_size(text.substr(first + 1))};
}

}  // namespace amasia
