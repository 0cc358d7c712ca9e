#pragma once

#include <filesystem>

namespace amasia {

/// Throws now the InputError that write_image() would throw for this path after a long run.
void check_image_path(const std::filesystem::path& path);

}  // namespace amasia
