#include <fmt/format.h>

#include <array>
#include <cstdio>

// libjpeg's headers need <cstdio> before them, and this order.
#include <jpeglib.h>

#include <jerror.h>

#include "amasia/error.hpp"
#include "files/raster.hpp"

namespace amasia {
namespace {

[[noreturn]] void throw_jpeg_error(j_common_ptr jpeg) {
  if (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER) {
    throw InputError("the file is truncated");
  }
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  throw InputError(fmt::format("bad JPEG data: {}", message.data()));
}

/// libjpeg only warns about missing or corrupt data, and invents the pixels.
void refuse_damage(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                        code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !harmless) throw_jpeg_error(jpeg);
}

struct Decoder {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};

  Decoder() {
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = throw_jpeg_error;
    errors.emit_message = refuse_damage;
    jpeg_create_decompress(&jpeg);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { jpeg_destroy_decompress(&jpeg); }
};

}  // namespace

Raster decode_jpeg(std::string_view file, const Admit& admit) {
  Decoder decoder;
  jpeg_decompress_struct& jpeg = decoder.jpeg;
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.num_components != 1 && jpeg.num_components != 3) {
    throw InputError("CMYK JPEG files are not supported: save the image as RGB or grey");
  }

  Raster raster{.size = {jpeg.image_height, jpeg.image_width},
                .channels = static_cast<std::size_t>(jpeg.num_components)};
  check_size(raster.size);
  constexpr std::size_t kMostPixelsInAByte = 8 * 64;  // Huffman coding spends at least a bit on each 8x8 block
  if (jpeg.arith_code == FALSE && raster.size.pixels() > file.size() * kMostPixelsInAByte) {
    throw InputError("the file is truncated: its header promises more pixels than it can hold");
  }

  // A file of several scans is held as coefficients until the last has been read.
  admit(raster.size, raster.samples() * (jpeg_has_multiple_scans(&jpeg) == TRUE ? 1 + sizeof(JCOEF) : 1));
  raster.bytes.reserve(raster.samples());
  jpeg_start_decompress(&jpeg);
  const std::size_t row_bytes = raster.size.cols * raster.channels;
  for (std::size_t y = 0; y < raster.size.rows; ++y) {
    raster.bytes.resize((y + 1) * row_bytes);
    JSAMPROW row = &raster.bytes[y * row_bytes];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  return raster;
}

}  // namespace amasia
