#include "core/text/facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <type_traits>

namespace amasia {

std::string to_text(const Value& value) {
  return std::visit(
      []<class T>(const T& typed) {
        if constexpr (std::is_same_v<T, std::vector<std::int64_t>>) {
          return fmt::format("{}", fmt::join(typed, ","));
        } else {
          return fmt::format("{}", typed);
        }
      },
      value);
}

std::string text_of(const Facts& facts, std::string_view name) {
  for (const auto& [key, value] : facts) {
    if (key == name) return to_text(value);
  }
  return "";
}

}  // namespace amasia
