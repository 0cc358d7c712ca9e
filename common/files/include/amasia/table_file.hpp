#pragma once

#include <filesystem>
#include <span>

#include "amasia/error.hpp"
#include "amasia/object.h"

namespace amasia {

/// Writes a .csv file, with a line of the columns' names and then a line for each object. An existing file is replaced
/// only once the new one is complete. Throws InputError for another extension, and for a path that cannot be written.
void write_table(const std::filesystem::path& path, std::span<const Object> objects);

/// Throws that error now.
void check_table_path(const std::filesystem::path& path);

}  // namespace amasia
