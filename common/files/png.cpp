#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include <cstring>
#include <new>

#include "amasia/error.hpp"
#include "files/raster.hpp"

namespace amasia {
namespace {

// libpng's error handler must not return. Its frames hold nothing that the owners below do not free.
[[noreturn]] void throw_png_error(png_structp /*png*/, png_const_charp message) {
  throw InputError(fmt::format("bad PNG data: {}", message));
}

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void read_bytes(png_structp png, png_bytep to, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (rest.size() < count) throw InputError("the file is truncated");
  std::memcpy(to, rest.data(), count);
  rest.remove_prefix(count);
}

void append_bytes(png_structp png, png_bytep from, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(from), count);
}

template <bool kReading>
struct Codec {
  png_structp png = (kReading ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, nullptr,
                                                                                  throw_png_error, ignore_warning);
  png_infop info = png_create_info_struct(png);

  Codec() {
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // check_size() has the limits
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { kReading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }
};

}  // namespace

Raster decode_png(std::string_view file, const Admit& admit) {
  const Codec<true> codec;
  std::string_view rest = file;
  png_set_read_fn(codec.png, &rest, read_bytes);
  png_read_info(codec.png, codec.info);

  Raster raster{.size = {png_get_image_height(codec.png, codec.info), png_get_image_width(codec.png, codec.info)}};
  check_size(raster.size);
  if (png_get_rowbytes(codec.png, codec.info) * raster.size.rows > file.size() * kBestDeflateRatio) {
    refuse_promised_pixels();
  }

  // Short samples get a byte each, and gamma is left alone.
  const bool has_palette = png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE;
  raster.maxval = has_palette ? 255 : (1U << png_get_bit_depth(codec.png, codec.info)) - 1;
  has_palette ? png_set_palette_to_rgb(codec.png) : png_set_packing(codec.png);
  const int passes = png_set_interlace_handling(codec.png);
  png_read_update_info(codec.png, codec.info);
  raster.channels = png_get_channels(codec.png, codec.info);

  const std::size_t row_bytes = png_get_rowbytes(codec.png, codec.info);
  admit(raster.size, raster.size.rows * row_bytes);

  // The buffer is filled as the rows arrive, so that a truncated file fails before much memory is touched.
  raster.bytes.reserve(raster.size.rows * row_bytes);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t y = 0; y < raster.size.rows; ++y) {
      if (pass == 0) raster.bytes.resize((y + 1) * row_bytes);
      png_read_row(codec.png, &raster.bytes[y * row_bytes], nullptr);
    }
  }
  return raster;
}

bool is_animated_png(std::string_view file) {
  constexpr std::size_t kSignatureBytes = 8;
  constexpr std::size_t kBytesAroundData = 12;  // of a chunk: its length and type, and after the data a checksum
  const auto number_at = [&](std::size_t at) { return png_get_uint_32(reinterpret_cast<png_const_bytep>(&file[at])); };
  for (std::size_t at = kSignatureBytes; at + kBytesAroundData <= file.size(); at += kBytesAroundData + number_at(at)) {
    const std::string_view type = file.substr(at + 4, 4);
    if (type == "IDAT") break;
    if (type == "acTL") return number_at(at + 8) > 1;
  }
  return false;
}

std::string encode_png(ImageView<const std::uint8_t> image, std::size_t sample_bytes) {
  const Codec<false> codec;
  std::string file;
  png_set_write_fn(codec.png, &file, append_bytes, [](png_structp) {});
  png_set_IHDR(codec.png, codec.info, static_cast<png_uint_32>(image.size.cols / sample_bytes),
               static_cast<png_uint_32>(image.size.rows), static_cast<int>(8 * sample_bytes), PNG_COLOR_TYPE_GRAY,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // For speed, at some cost in size.
  png_set_filter(codec.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_level(codec.png, Z_BEST_SPEED);
  png_set_compression_strategy(codec.png, Z_RLE);
  png_write_info(codec.png, codec.info);
  for (std::size_t y = 0; y < image.size.rows; ++y) png_write_row(codec.png, image.row(y));
  png_write_end(codec.png, nullptr);
  return file;
}

}  // namespace amasia
