#include "tools/suite/run_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/parse.hpp"
#include "core/runtime.hpp"
#include "core/text.hpp"
#include "tools/shared/case.hpp"
#include "tools/shared/timing_options.hpp"

namespace amasia {
namespace {

/// Repeated items count once.
template <class Parse>
auto parse_list(const std::string* text, Parse parse_item) {
  std::vector<decltype(parse_item(""))> items;
  if (text == nullptr) return items;
  for (const std::string& word : split(*text, ',')) {
    const auto item = parse_item(word);
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
  return items;
}

std::string parse_algorithm(const std::string& name) { return find_algorithm(name).name; }

std::string parse_backend(const std::string& name) {
  if (std::ranges::count(kBackendNames, name) == 0) {
    throw InputError(fmt::format("there is no backend '{}': choose from openmp, opencl, cuda", name));
  }
  return name;
}

std::string parse_device(const std::string& text) {
  const std::size_t colon = text.find(':');
  std::string backend = parse_backend(text.substr(0, colon));
  if (colon == std::string::npos) return backend;
  return fmt::format("{}:{}", backend, parse_integer("a device's index", text.substr(colon + 1), 0, 9999));
}

int parse_threads(const std::string& text) {
  return static_cast<int>(parse_integer("--threads", text, 1, kMostThreads));
}

}  // namespace

std::vector<Option> run_settings() {
  std::vector<Option> options = {{"preset", "quick|standard|full", "The cases (quick)"},
                                 {"algorithms", kList, "Only these algorithms"},
                                 {"backends", kList, "Only these backends, which must then have a device"},
                                 {"devices", kList, "Only these devices, such as cuda:0,opencl:1,openmp"},
                                 {"variants", kList, "Only plain or only tuned"},
                                 {"sizes", kList, "In place of the preset's: ROWSxCOLS, or N for a square"},
                                 {"threads", kList, "OpenMP thread counts (OpenMP's default)"},
                                 {"input", "FILE", "An image in place of the generated ones, or - for standard input"},
                                 {"timeout", "SECONDS", "Give up on a row after this long (900)"}};
  for (const Option& option : timing_options("the preset's")) options.push_back(option);
  return options;
}

RunOptions::RunOptions(const Arguments& settings)
    : algorithms(parse_list(given(settings, "algorithms"), parse_algorithm)),
      backends(parse_list(given(settings, "backends"), parse_backend)),
      devices(parse_list(given(settings, "devices"), parse_device)),
      variants(parse_list(given(settings, "variants"), parse_variant)),
      sizes(parse_list(given(settings, "sizes"), parse_size)),
      threads(parse_list(given(settings, "threads"), parse_threads)) {
  if (const auto* text = given(settings, "preset")) preset = *text;
  if (preset != "quick" && preset != "standard" && preset != "full") {
    throw InputError(fmt::format("--preset is quick, standard or full, not '{}'", preset));
  }
  if (const auto* text = given(settings, "input")) {
    if (text->empty()) throw InputError("--input needs a name that is not empty");
    input = *text;
  }
  if (const auto* text = given(settings, "timeout")) timeout_seconds = parse_seconds("--timeout", *text);
  parse_timing(settings);
  for (const Option& option : timing_options("")) {
    if (const auto* text = given(settings, option.name)) timing[option.name] = *text;
  }
  for (const std::string& device : devices) {
    if (!backends.empty() && std::ranges::count(backends, split(device, ':').front()) == 0) {
      throw InputError(fmt::format("--devices names {}, which --backends leaves out", device));
    }
  }
}

}  // namespace amasia
