#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace amasia {

using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<std::int64_t>>;

/// Named values in order, which a result file holds as a JSON object.
using Facts = std::vector<std::pair<std::string, Value>>;

std::string to_text(const Value& value);
/// The named fact as text, or "" if there is none.
std::string text_of(const Facts& facts, std::string_view name);

}  // namespace amasia
