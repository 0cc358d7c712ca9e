#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/image.hpp"
#include "amasia/plan.hpp"

namespace amasia {

// The parsers take all of `text` or throw InputError. `what` names the value in the message.
std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t least, std::int64_t most);
double parse_number(std::string_view what, std::string_view text);
/// "ROWSxCOLS", or one number for a square.
Size parse_size(std::string_view text);
Variant parse_variant(std::string_view text);

std::string upper_case(std::string text);
std::vector<std::string> split(std::string_view text, char separator);

/// From 1 up, three significant digits or more; below 1, two decimals.
std::string three_digits(double value);
/// Three significant digits and a decimal prefix, such as "3.10 TB/s" for the unit "B/s".
std::string format_amount(double amount, std::string_view unit);
std::string format_size(Size size);
/// Three significant digits and a unit, such as "49.8 us".
std::string format_seconds(double seconds);

}  // namespace amasia
