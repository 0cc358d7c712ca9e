#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "amasia/error.hpp"

namespace amasia {

/// The bytes of a file, or of standard input for "-". Throws InputError with the cause.
std::string read_file(const std::filesystem::path& path);

/// Writes the parts one after another, through an OutputFile.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

}  // namespace amasia
