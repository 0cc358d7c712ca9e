#pragma once

#include <string>
#include <string_view>

#include "amasia/batch.hpp"

namespace amasia {

/// 16 bytes in the usual groups of hexadecimal digits.
std::string format_uuid(const void* bytes);

/// From 1 up, three significant digits or more; below 1, two decimals.
std::string three_digits(double value);
/// Three significant digits and a decimal prefix, such as "3.10 TB/s" for the unit "B/s".
std::string format_amount(double amount, std::string_view unit);
inline std::string format_bytes(std::size_t bytes) { return format_amount(static_cast<double>(bytes), "B"); }
/// Such as "502x458", or "8x502x458" for several frames.
std::string format_size(BatchSize size);
/// Three significant digits and a unit, such as "49.8 us".
std::string format_seconds(double seconds);

}  // namespace amasia
