#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/image.hpp"

namespace amasia {

/// A decoded file's samples as it stored them, before they become grey levels.
struct Raster {
  Size size;
  std::size_t channels = 1;  ///< grey or RGB, with alpha after either
  std::uint32_t maxval = 255;
  /// Samples of one byte, or of two in big-endian order where maxval exceeds 255.
  std::vector<std::uint8_t> bytes{};
  /// In place of `bytes`, for PFM: 1.0 is white.
  std::vector<float> floats{};

  [[nodiscard]] std::size_t sample_bytes() const { return maxval > 255 ? 2 : 1; }
  [[nodiscard]] std::size_t samples() const { return size.pixels() * channels; }
  [[nodiscard]] std::uint32_t integer(std::size_t index) const {
    return maxval > 255 ? bytes[2 * index] * 256U + bytes[2 * index + 1] : bytes[index];
  }
};

inline std::uint8_t nearest_level(double level) {
  return level > 0 ? static_cast<std::uint8_t>(std::min(255.0, std::floor(level + 0.5))) : 0;
}

/// Gets an image's size, and the memory that decoding it is about to take. It refuses by throwing.
using Admit = std::function<void(Size size, std::size_t bytes)>;

// The decoders take a whole file, and throw InputError with the cause.

/// Leaves in `file` what follows the image and any blanks after it. A raster is never much larger than its file.
Raster decode_netpbm(std::string_view& file);
Raster decode_png(std::string_view file, const Admit& admit);
Raster decode_jpeg(std::string_view file, const Admit& admit);

/// The image's size, if a file that begins with `start` is a P5 header with maxval 255, then the pixels, and no more.
std::optional<Size> size_of_bare_pgm(std::string_view start, std::size_t file_bytes);

std::string pgm_header(Size size);
std::string encode_png(ImageView<const std::uint8_t> image);
/// The rows of floats that follow it run from the bottom up, in this machine's byte order. White is 1.
std::string pfm_header(Size size);

}  // namespace amasia
