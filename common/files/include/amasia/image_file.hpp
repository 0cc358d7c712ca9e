#pragma once

#include <cstdint>
#include <filesystem>
#include <new>
#include <string>

#include "amasia/error.hpp"
#include "amasia/image.hpp"

namespace amasia {

/// Reads a Netpbm, PFM, PNG or JPEG file, or standard input for "-", as grey levels. T is std::uint8_t or float.
/// If `conversion` is given, it receives a description of what was converted, or "" for 8-bit grey.
/// Throws InputError for a bad file, and std::bad_alloc for one whose header promises more than the memory holds.
template <class T>
Image<T> read_image(const std::filesystem::path& path, std::string* conversion = nullptr);

/// Writes a .pgm, .png or .pfm file, by extension. An existing file is replaced only once the new one is complete.
/// Throws InputError for a view with no pixels or too short a stride, and for a path that cannot be written.
void write_image(const std::filesystem::path& path, ImageView<const std::uint8_t> image);
void write_image(const std::filesystem::path& path, ImageView<const float> image);

}  // namespace amasia
