#include "harness/program/tuning_protocol.hpp"

#include <fmt/format.h>

#include "core/text/parse.hpp"
#include "core/text/text.hpp"

namespace amasia {

Samples Duel::ratios() const {
  constexpr double kTick = 1e-9;  // a coarse timer may read 0
  Samples all;
  for (std::size_t i = 0; i < seconds.size(); ++i) all.push_back((seconds[i] + kTick) / (default_seconds[i] + kTick));
  return all;
}

std::string to_text(const ShapeChoices& choices) {
  const auto& [kernel, form, size] = choices.key;
  std::string text = fmt::format("{}\n{}\n{}\n{}x{}", kernel, form, size.frames, size.frame.rows, size.frame.cols);
  for (const auto* shapes : {&choices.defaults, &choices.allowed}) {
    for (const WorkShape& shape : *shapes) text += "\n" + to_text(shape);
  }
  return text;
}

ShapeChoices parse_choices(std::string_view text) {
  const std::vector<std::string> lines = split(text, '\n');
  const ShapeKey key{lines.at(0), lines.at(1), {std::stoul(lines.at(2)), parse_size(lines.at(3))}};
  ShapeChoices choices{key};
  for (std::size_t i = 4; i < lines.size(); ++i)
    (choices.defaults.size() < 2 ? choices.defaults : choices.allowed).push_back(parse_work_shape(lines[i]));
  return choices;
}

std::string to_text(const Challenge& challenge) {
  return fmt::format("{}\n{}", to_text(challenge.shape), challenge.pairs);
}

Challenge parse_challenge(std::string_view text) {
  const std::vector<std::string> lines = split(text, '\n');
  return {parse_work_shape(lines.at(0)), std::stoul(lines.at(1))};
}

std::string to_text(const Duel& duel) {
  std::vector<std::string> pairs(duel.seconds.size());
  for (std::size_t i = 0; i < pairs.size(); ++i)
    pairs[i] = fmt::format("{} {}", duel.default_seconds[i], duel.seconds[i]);
  return join(pairs, "\n");
}

Duel parse_duel(std::string_view text) {
  Duel duel;
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> pair = split(line, ' ');
    duel.default_seconds.push_back(parse_number("a time", pair.at(0)));
    duel.seconds.push_back(parse_number("a time", pair.at(1)));
  }
  return duel;
}

}  // namespace amasia
