#include "core/text/parse.hpp"

#include <fmt/format.h>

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

}  // namespace amasia
