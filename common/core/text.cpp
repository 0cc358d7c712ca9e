#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "amasia/error.hpp"

namespace amasia {
namespace {

template <class T>
bool parse_all(std::string_view text, T& value) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end();
}

}  // namespace

std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t least, std::int64_t most) {
  std::int64_t value = 0;
  if (!parse_all(text, value) || value < least || value > most) {
    throw InputError(fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, text));
  }
  return value;
}

double parse_number(std::string_view what, std::string_view text) {
  double value = 0;
  if (!parse_all(text, value) || !std::isfinite(value)) {
    throw InputError(fmt::format("{} must be a finite number, written like 0.5, not '{}'", what, text));
  }
  return value;
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  Size size;
  if (!parse_all(text.substr(0, cross), size.rows) ||
      !parse_all(cross == std::string_view::npos ? text : text.substr(cross + 1), size.cols)) {
    throw InputError(fmt::format("a size is ROWSxCOLS, or one number for a square, not '{}'", text));
  }
  check_size(size);
  return size;
}

Variant parse_variant(std::string_view text) {
  if (text != "plain" && text != "tuned") throw InputError(fmt::format("a variant is plain or tuned, not '{}'", text));
  return text == "plain" ? Variant::plain : Variant::tuned;
}

std::string upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

std::string printable(std::string_view text) {
  std::string letters(text);
  std::ranges::replace_if(letters, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return letters;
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

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::size_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string format_uuid(const void* bytes) {
  std::string text;
  for (int i = 0; i < 16; ++i) {
    const bool starts_group = i >= 4 && i <= 10 && i % 2 == 0;
    text += fmt::format("{}{:02x}", starts_group ? "-" : "", static_cast<const unsigned char*>(bytes)[i]);
  }
  return text;
}

std::string format_size(Size size) { return fmt::format("{}x{}", size.rows, size.cols); }

std::string format_amount(double amount, std::string_view unit) {
  constexpr std::array kPrefixes = {"n", "u", "m", "", "k", "M", "G", "T"};
  if (amount == 0) return fmt::format("0 {}", unit);
  std::size_t prefix = 0;
  amount *= 1e9;
  while (amount >= 999.5 && prefix + 1 < kPrefixes.size()) {
    amount /= 1000;
    ++prefix;
  }
  return fmt::format("{} {}{}", three_digits(amount), kPrefixes.at(prefix), unit);
}

std::string format_seconds(double seconds) {
  return seconds < 1 ? format_amount(seconds, "s") : three_digits(seconds) + " s";
}

std::string three_digits(double value) {
  if (value >= 99.95) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}f}", value, value < 9.995 ? 2 : 1);
}

}  // namespace amasia
