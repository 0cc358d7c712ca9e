#include "harness/running/case.hpp"

#include <fmt/format.h>

#include "core/text/parse.hpp"
#include "core/text/text.hpp"

namespace amasia {

CaseKey Case::key() const {
  std::vector<std::string> words;
  for (const Option& option : algorithm->options) {
    if (const std::string* value = given(arguments, option.name)) {
      words.push_back(option.placeholder.empty() ? option.name : fmt::format("{} {}", option.name, *value));
    }
  }
  if (source.file.empty() && source.pattern != algorithm->default_pattern) words.push_back(source.pattern);
  return {algorithm->name, size, frames, layout, join(words, ", ")};
}

Result Case::blank_result() const {
  return {.key = key(), .parameters = problem().parameters, .input = source.description()};
}

std::vector<Option> batch_options() {
  return {{"batch", "N", "Frames in one execution; at most so many of the input's are read"},
          {"layout", "padded|packed", "Rows on aligned addresses, or with no gaps as in NumPy (padded)"}};
}

void apply_batch_options(const Arguments& arguments, Case& task) {
  if (const auto* text = given(arguments, "batch")) {
    task.frames = static_cast<std::size_t>(parse_integer("--batch", *text, 1, 1 << 24));
    task.takes_all_frames = false;
  }
  if (const auto* text = given(arguments, "layout")) task.layout = parse_layout(*text);
}

}  // namespace amasia
