#pragma once

#include <cstdint>
#include <filesystem>
#include <new>
#include <string>
#include <variant>

#include "amasia/batch.hpp"
#include "amasia/error.hpp"
#include "amasia/image.hpp"

namespace amasia {

/// Reads the first image of a Netpbm, PFM, PNG, JPEG or TIFF file, or of standard input for "-", as grey levels.
/// T is std::uint8_t or float.
/// If `conversion` is given, it receives a description of what was converted, or "" for 8-bit grey.
/// Throws InputError for a bad file, and std::bad_alloc for one whose header promises more than the memory holds.
template <class T>
Image<T> read_image(const std::filesystem::path& path, std::string* conversion = nullptr);

/// The stored values that become the grey levels 0 and 255. Those beyond are clamped.
struct LevelWindow {
  double low;
  double high;
};
/// The window from the least to the greatest value in the frames that are read.
struct AutoLevels {};

struct ReadOptions {
  /// By default, the whole range of the file's sample type.
  std::variant<std::monostate, LevelWindow, AutoLevels> levels{};
  bool first_only = false;            ///< ignore whatever follows the first image
  std::string* conversion = nullptr;  ///< as in read_image()
  /// Receives the range of a file of more than 8 bits that the default levels do not suit, or else "".
  std::string* advice = nullptr;
};

/// As read_image(), for all of a file's images or pages. They must be of one size, and the window must not be empty.
template <class T>
Batch<T> read_frames(const std::filesystem::path& path, const ReadOptions& options = {});

/// Writes a .pgm, .png, .pfm, .tif or .tiff file, by extension. An existing file is replaced only once the new one is
/// complete. Throws InputError for a view with no pixels or too short a stride, and for a path that cannot be written.
void write_image(const std::filesystem::path& path, ImageView<const std::uint8_t> image);
void write_image(const std::filesystem::path& path, ImageView<const float> image);

/// As write_image(), with one frame after another. PNG holds only one.
void write_frames(const std::filesystem::path& path, BatchView<const std::uint8_t> frames);
void write_frames(const std::filesystem::path& path, BatchView<const float> frames);

// Labels go only to a .tif or .tiff file.
void write_image(const std::filesystem::path& path, ImageView<const std::uint32_t> labels);
void write_frames(const std::filesystem::path& path, BatchView<const std::uint32_t> labels);

}  // namespace amasia
