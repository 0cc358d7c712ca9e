#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace amasia {

/// The bytes of a file, or of standard input for "-". Throws InputError with the cause.
std::string read_file(const std::filesystem::path& path);

/// Writes the parts one after another. An existing file is replaced only once the new one is complete.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

/// Throws now the InputError that write_file() would throw for this path after a long run.
void check_writable(const std::filesystem::path& path);

}  // namespace amasia
