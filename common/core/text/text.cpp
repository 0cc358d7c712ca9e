#include "core/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace amasia {

std::string upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

std::string printable(std::string_view text) {
  std::string letters(text);
  std::ranges::replace_if(letters, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return letters;
}

std::string abridged(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return printable(text);
  std::size_t end = longest / 2;
  std::size_t restart = text.size() - end;
  while (end > 0 && continues_character(text[end])) --end;
  while (restart < text.size() && continues_character(text[restart])) ++restart;
  return printable(fmt::format("{} ... {}", text.substr(0, end), text.substr(restart)));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace amasia
