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
/// With spaces in place of control characters.
std::string printable(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string base64(std::string_view bytes);
/// 16 bytes in the usual groups of hexadecimal digits.
std::string format_uuid(const void* bytes);

/// From 1 up, three significant digits or more; below 1, two decimals.
std::string three_digits(double value);
/// Three significant digits and a decimal prefix, such as "3.10 TB/s" for the unit "B/s".
std::string format_amount(double amount, std::string_view unit);
inline std::string format_bytes(std::size_t bytes) { return format_amount(static_cast<double>(bytes), "B"); }
std::string format_size(Size size);
/// Three significant digits and a unit, such as "49.8 us".
std::string format_seconds(double seconds);

}  // namespace amasia
