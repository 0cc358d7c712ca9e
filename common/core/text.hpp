#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace amasia {

std::string upper_case(std::string text);
/// With spaces in place of control characters.
std::string printable(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace amasia
