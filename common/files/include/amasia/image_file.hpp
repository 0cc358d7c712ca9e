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
  bool first_only = false;            ///< ignore whatever follows the first frame
  std::string* conversion = nullptr;  ///< receives a description of what was converted, or "" for 8-bit grey
  /// A file of more than 8 bits is refused if the default levels would lose its range. With this, it is read all the
  /// same. The string receives the range if 8 bits would lose it, or else "".
  std::string* advice = nullptr;
};

/// Reads all the frames of a Netpbm, PFM, PNG, JPEG or TIFF file, or of standard input for "-". They must be of one
/// size. T is std::uint8_t or float for grey levels, or std::uint32_t for labels, which are the stored integers.
/// As std::uint16_t, a file of 9 to 16 bits gives its stored samples, and any other 257 times its grey levels.
/// Throws InputError for a bad file or window, and std::bad_alloc if the header promises more than the memory holds.
template <class T>
Batch<T> read_frames(const std::filesystem::path& path, const ReadOptions& options = {});

/// As read_frames(), for the first frame.
template <class T>
Image<T> read_image(const std::filesystem::path& path, const ReadOptions& options = {});

/// Writes a .pgm, .png, .pfm, .tif or .tiff file, by extension. An existing file is replaced only once the new one is
/// complete. Throws InputError for a view with no pixels or too short a stride, and for a path that cannot be written.
void write_image(const std::filesystem::path& path, ImageView<const std::uint8_t> image);
void write_image(const std::filesystem::path& path, ImageView<const std::uint16_t> image);
void write_image(const std::filesystem::path& path, ImageView<const float> image);

/// As write_image(), with one frame after another. PNG holds only one.
void write_frames(const std::filesystem::path& path, BatchView<const std::uint8_t> frames);
void write_frames(const std::filesystem::path& path, BatchView<const std::uint16_t> frames);
void write_frames(const std::filesystem::path& path, BatchView<const float> frames);

// Labels go only to a .tif or .tiff file.
void write_image(const std::filesystem::path& path, ImageView<const std::uint32_t> labels);
void write_frames(const std::filesystem::path& path, BatchView<const std::uint32_t> labels);

}  // namespace amasia
