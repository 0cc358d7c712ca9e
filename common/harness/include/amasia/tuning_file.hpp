#pragma once

#include <filesystem>

#include "amasia/error.hpp"
#include "amasia/tuning.hpp"

namespace amasia {

/// Reads a file from `amasia tune`, for opencl::configure(). Throws InputError, with the cause, for any other file.
Tuning read_tuning(const std::filesystem::path& path);

}  // namespace amasia
