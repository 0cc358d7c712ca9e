#include "harness/running/timing_options.hpp"

#include <fmt/format.h>

#include "core/text/parse.hpp"

namespace amasia {

std::vector<Option> timing_options(std::string_view default_budget) {
  return {{"repeat", "N", "Timed repetitions (until the median is steady)"},
          {"budget", "SECONDS", fmt::format("Stop repeating after this long ({})", default_budget)},
          {"cache", "cold|warm", "Whether the caches are emptied before each repetition (cold)"},
          {"energy", "", "Also measure joules per image, over two more seconds"},
          {"streamed", "", "Also time the batch as a stream, from ordinary host memory back to it"}};
}

double parse_seconds(const std::string& option, const std::string& text) {
  const double seconds = parse_number(option, text);
  if (seconds <= 0) throw InputError(option + " must be more than 0 seconds, not " + text);
  return seconds;
}

Timing parse_timing(const Arguments& arguments) {
  Timing timing{.energy = arguments.contains("energy"), .streamed = arguments.contains("streamed")};
  if (const auto* text = given(arguments, "repeat")) {
    timing.repetition.count = static_cast<int>(parse_integer("--repeat", *text, 1, 1'000'000));
  }
  if (const auto* text = given(arguments, "budget"))
    timing.repetition.budget_seconds = parse_seconds("--budget", *text);
  if (const auto* text = given(arguments, "cache")) {
    if (*text != "cold" && *text != "warm") throw InputError("--cache is cold or warm, not '" + *text + "'");
    timing.repetition.warm = *text == "warm";
  }
  return timing;
}

}  // namespace amasia
