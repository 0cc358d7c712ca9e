#pragma once

#include <cstdint>
#include <string_view>

#include "amasia/image.hpp"

namespace amasia {

// The parsers take all of `text` or throw InputError. `what` names the value in the message.
std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t least, std::int64_t most);
double parse_number(std::string_view what, std::string_view text);
/// "ROWSxCOLS", or one number for a square.
Size parse_size(std::string_view text);

}  // namespace amasia
