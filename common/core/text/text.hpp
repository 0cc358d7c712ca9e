#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace amasia {

std::string upper_case(std::string text);
/// With spaces in place of control characters.
std::string printable(std::string_view text);
/// For a message that quotes a file: the same, without the middle of a text that is longer than `longest` bytes.
std::string abridged(std::string_view text, std::size_t longest = 200);
/// Whether a byte of UTF-8 text is not the first of its character.
inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace amasia
