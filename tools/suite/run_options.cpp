#include "tools/suite/run_options.hpp"

#include <fmt/format.h>

#include "core/text/parse.hpp"
#include "core/text/text.hpp"
#include "harness/running/job.hpp"
#include "harness/running/timing_options.hpp"
#include "tools/suite/presets.hpp"

namespace amasia {
namespace {

constexpr const char* kDefaultPreset = "quick";
constexpr const char* kDefaultTimeout = "900";
constexpr char kBetweenPaths = '\n';  // a path may hold a comma

/// Repeated items count once.
template <class Parse>
auto parse_list(const std::string* text, Parse parse_item, char separator = ',') {
  std::vector<decltype(parse_item(""))> items;
  if (text == nullptr) return items;
  for (const std::string& word : split(*text, separator)) {
    const auto item = parse_item(word);
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
  return items;
}

std::string as_typed(const std::string& text) { return text; }
std::string parse_algorithm(const std::string& name) { return find_algorithm(name).name; }

Target parse_device(const std::string& text) {
  const std::size_t colon = text.find(':');
  Target device{.backend = text.substr(0, colon)};
  if (colon != std::string::npos) device.index = parse_integer("a device's index", text.substr(colon + 1), 0, 9999);
  return device;
}

int parse_threads(const std::string& text) {
  return static_cast<int>(parse_integer("--threads", text, 1, kMostThreads));
}

}  // namespace

std::vector<Option> run_settings() {
  std::vector<Option> options = {
      {"preset", join(preset_names(), "|") + "|FILE",
       fmt::format("The cases: ours, or a JSON file of your own ({})", kDefaultPreset)},
      {"algorithms", "A,B", "Only these algorithms", ','},
      {"backends", "A,B", "Only these backends, which must then have a device", ','},
      {"devices", "A,B", "Only these devices: a backend, or one with a colon and an index from 'amasia devices'", ','},
      {"variants", "A,B", "Only these variants", ','},
      {"with", "FILE", "Add the rows of a binary or a Python script with your own kernel; may be repeated",
       kBetweenPaths},
      {"sizes", "A,B", "In place of the preset's: ROWSxCOLS, N for a square, or FRAMESxROWSxCOLS", ','},
      {"threads", "A,B", "OpenMP thread counts (OpenMP's default)", ','},
      {"input", "FILE", "An image in place of the generated ones, or - for standard input"},
      levels_option()};
  for (const Option& option : batch_options()) options.push_back(option);
  for (const Option& option : kernel_options()) options.push_back(option);
  options.push_back({"timeout", "SECONDS", fmt::format("Give up on a variant after this long ({})", kDefaultTimeout)});
  for (const Option& option : timing_options("the preset's")) options.push_back(option);
  options.push_back({"launches", "N", "Measure each row in N processes (the preset's: 1 in quick, 5 in the others)"});
  options.push_back({"label", "TEXT", "The run's name in comparisons and reports"});
  return options;
}

RunOptions::RunOptions(const Arguments& settings)
    : preset(given_or(settings, "preset", kDefaultPreset)),
      algorithms(parse_list(given(settings, "algorithms"), parse_algorithm)),
      backends(parse_list(given(settings, "backends"), as_typed)),
      devices(parse_list(given(settings, "devices"), parse_device)),
      variants(parse_list(given(settings, "variants"), as_typed)),
      with(parse_list(given(settings, "with"), as_typed, kBetweenPaths)),
      sizes(parse_list(given(settings, "sizes"), parse_batch_size)),
      threads(parse_list(given(settings, "threads"), parse_threads)),
      input(given_or(settings, "input")),
      levels(checked_levels(settings)),
      batch(only(batch_options(), settings)),
      timing(only(timing_options(""), settings)),
      timeout_seconds(parse_seconds("--timeout", given_or(settings, "timeout", kDefaultTimeout))) {
  parse_timing(timing);
  if (const auto* text = given(settings, "launches")) launches = parse_integer("--launches", *text, 1, 1000);
  for (const Target& device : devices) {
    if (!allows(backends, device.backend)) {
      throw InputError(fmt::format("--devices names {}, which --backends leaves out", device.name()));
    }
  }
}

}  // namespace amasia
