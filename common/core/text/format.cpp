#include "core/text/format.hpp"

#include <fmt/format.h>

#include <array>

namespace amasia {

std::string format_uuid(const void* bytes) {
  std::string text;
  for (int i = 0; i < 16; ++i) {
    const bool starts_group = i >= 4 && i <= 10 && i % 2 == 0;
    text += fmt::format("{}{:02x}", starts_group ? "-" : "", static_cast<const unsigned char*>(bytes)[i]);
  }
  return text;
}

std::string format_size(BatchSize size) {
  return fmt::format("{}{}x{}", size.frames == 1 ? "" : fmt::format("{}x", size.frames), size.frame.rows,
                     size.frame.cols);
}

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
