#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/batch.hpp"
#include "files/frames.hpp"
#include "files/orientation.hpp"

namespace amasia {

/// Gives a vector the memory of an image, whose large pages are quicker to fill.
template <class T>
struct ImageAllocator {
  using value_type = T;
  T* allocate(std::size_t count) { return static_cast<T*>(detail::allocate_host_memory(count * sizeof(T)).release()); }
  void deallocate(T* samples, std::size_t /*count*/) { detail::FreeHostMemory()(samples); }
  bool operator==(const ImageAllocator&) const = default;
};

/// A decoded file's samples as it stored them, before they become grey levels.
struct Raster {
  Size size;
  std::size_t channels = 1;    ///< grey or RGB, with alpha after either
  std::uint32_t maxval = 255;  ///< the sample that is white
  int least = 0;               ///< of a signed type, whose samples are shifted to start at 0
  bool is_float = false;
  Orientation orientation{};
  std::vector<std::string> steps{};  ///< what the decoder has converted
  /// Samples of one byte, or of two in big-endian order where maxval exceeds 255.
  std::vector<std::uint8_t, ImageAllocator<std::uint8_t>> bytes{};
  /// In place of `bytes`, for floats of up to 32 bits.
  std::vector<float, ImageAllocator<float>> floats{};
  /// In place of both, for 64-bit floats and for integers of more than 16 bits.
  std::vector<double, ImageAllocator<double>> doubles{};
  /// Empty, or for each pixel whether it has no data.
  std::vector<bool> missing{};

  [[nodiscard]] std::size_t sample_bytes() const { return maxval > 255 ? 2 : 1; }
  [[nodiscard]] std::size_t samples() const { return size.pixels() * channels; }
  [[nodiscard]] std::uint32_t integer(std::size_t index) const {
    return maxval > 255 ? bytes[2 * index] * 256U + bytes[2 * index + 1] : bytes[index];
  }
  /// From wherever it is held.
  [[nodiscard]] double sample(std::size_t index) const {
    if (!doubles.empty()) return doubles[index];
    return is_float ? double{floats[index]} : integer(index);
  }
  [[nodiscard]] bool is_missing(std::size_t pixel) const { return !missing.empty() && missing[pixel]; }
  void mark_missing(std::size_t pixel) {
    missing.resize(size.pixels());
    missing[pixel] = true;
  }
};

/// NaN gives 0.
inline std::uint8_t nearest_level(double level) {
  return static_cast<std::uint8_t>(static_cast<int>(std::min(255.0, std::max(0.0, level + 0.5))));
}

/// Gets the upright size of a file's images, and the memory that decoding them is about to take. It refuses by
/// throwing.
using Admit = std::function<void(BatchSize size, std::size_t bytes)>;

inline constexpr const char* kColourStep = "colour converted to grey";
inline constexpr std::size_t kBestDeflateRatio = 1032;
/// Huffman coding spends at least a bit on each 8x8 block.
inline constexpr std::size_t kMostPixelsInAJpegByte = 8 * 64;

/// For a header whose pixels could not come from so short a file, however well compressed.
[[noreturn]] void refuse_promised_pixels();
[[noreturn]] void refuse_sample(const Raster& raster, std::size_t index, std::string_view fault);
void check_same_size(Size next, Size first, const ReadRequest& request);
/// Puts such as "page 3: " before the message of an InputError from `work`.
void naming_image(std::string_view noun, std::size_t number, const std::function<void()>& work);

// The decoders take a whole file, and throw InputError with the cause.

/// Leaves in `file` what follows the image and any blanks after it. A raster is never much larger than its file.
Raster decode_netpbm(std::string_view& file);
Raster decode_png(std::string_view file, const Admit& admit);
Raster decode_jpeg(std::string_view file, const Admit& admit);

/// Whether a PNG file announces an animation. decode_png() gives only its still image.
bool is_animated_png(std::string_view file);

/// A strip or tile of a TIFF page, which is a JPEG stream of its own.
struct JpegBlock {
  std::string_view tables;  ///< those that the page's blocks share, if any
  std::string_view data;
  Size needed;            ///< the part that lies in the image
  std::size_t most_cols;  ///< of the block, and of a row of the output
  std::size_t channels;
  bool is_ycbcr;  ///< and so becomes RGB
};
void decode_jpeg_block(const JpegBlock& block, std::uint8_t* rows);

/// The image's size, if a file that begins with `start` is a P5 header with maxval 255, then the pixels, and no more.
std::optional<Size> size_of_bare_pgm(std::string_view start, std::size_t file_bytes);

std::string pgm_header(Size size, std::size_t sample_bytes);
/// Each pixel is `sample_bytes` of the image's columns, in big-endian order.
std::string encode_png(ImageView<const std::uint8_t> image, std::size_t sample_bytes = 1);
/// The rows of floats that follow it run from the bottom up, in this machine's byte order. White is 1.
std::string pfm_header(Size size);

}  // namespace amasia
