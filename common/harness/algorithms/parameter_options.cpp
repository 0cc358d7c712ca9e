#include "harness/algorithms/parameter_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "amasia/error.hpp"
#include "core/text/parse.hpp"
#include "core/text/text.hpp"

namespace amasia {
namespace {

std::string option_name(const Parameter& parameter) {
  std::string name(parameter.name);
  std::ranges::replace(name, '_', '-');
  return name;
}

/// Each bound is an index, or a percentage of the last index.
Region parse_region(const std::string& name, const std::string& text, Size frame) {
  const std::vector<std::string> words = split(text, ',');
  if (words.size() != 4) throw InputError(fmt::format("the {} must be four bounds, R1,R2,C1,C2, not '{}'", name, text));
  const auto bound = [&](std::string word, std::size_t count) {
    const bool is_percentage = word.ends_with('%');
    if (is_percentage) word.pop_back();
    const auto number = static_cast<std::size_t>(
        parse_integer("each bound of the " + name, word, 0, is_percentage ? 100 : (1 << 24) - 1));
    return is_percentage ? (count - 1) * number / 100 : number;
  };
  return {bound(words[0], frame.rows), bound(words[1], frame.rows), bound(words[2], frame.cols),
          bound(words[3], frame.cols)};
}

}  // namespace

Option option_for(const Parameter& parameter) {
  const std::string name = option_name(parameter);
  if (parameter.as<bool>() != nullptr) return {name, "", std::string(parameter.help)};
  const bool is_region = parameter.as<std::optional<Region>>() != nullptr;
  const char* number = parameter.as<int>() != nullptr ? "N" : "X";
  if (!parameter.names.empty()) number = "NAME";
  const std::string allowed = is_region ? "inclusive indices, or percentages such as 40%" : parameter.allowed();
  const std::string usual =
      parameter.absent.words.empty() ? to_text(parameter.value({1, 1})) : std::string(parameter.absent.words);
  return {name, is_region ? "R1,R2,C1,C2" : number, fmt::format("{}: {} ({})", parameter.help, allowed, usual)};
}

void set_from_option(const Parameter& parameter, const Arguments& arguments, Size frame) {
  const std::string name = option_name(parameter);
  const std::string* text = given(arguments, name);
  if (text == nullptr) return;
  if (bool* flag = parameter.as<bool>()) *flag = true;
  if (!parameter.names.empty()) parameter.choose(*text);
  if (int* whole = parameter.as<int>()) {
    const double most = std::min<double>(parameter.bounds.most, std::numeric_limits<int>::max());
    *whole = static_cast<int>(
        parse_integer(name, *text, static_cast<std::int64_t>(parameter.bounds.least), static_cast<std::int64_t>(most)));
  }
  if (double* real = parameter.as<double>()) *real = parse_number(name, *text);
  if (auto* real = parameter.as<std::optional<double>>()) *real = parse_number(name, *text);
  if (auto* region = parameter.as<std::optional<Region>>()) *region = parse_region(name, *text, frame);
  parameter.check(name);
}

}  // namespace amasia
