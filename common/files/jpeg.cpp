#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <utility>

// libjpeg's headers need <cstdio> before them, and this order.
#include <jpeglib.h>

#include <jerror.h>

#include "amasia/error.hpp"
#include "core/text/format.hpp"
#include "files/exif.hpp"
#include "files/raster.hpp"

namespace amasia {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;

class Decoder {
 public:
  Decoder() {
    jpeg.err = jpeg_std_error(&errors_);
    jpeg.client_data = this;
    errors_.error_exit = throw_error;
    errors_.emit_message = refuse_damage;
    jpeg_create_decompress(&jpeg);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { jpeg_destroy_decompress(&jpeg); }

  /// Reads up to the first scan, or to the end of a stream that needs to hold only tables.
  void read_header(std::string_view stream, bool needs_image = true) {
    ran_out_ = false;
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(stream.data()), stream.size());
    jpeg_read_header(&jpeg, needs_image ? TRUE : FALSE);
  }

  [[nodiscard]] Size size() const { return {jpeg.image_height, jpeg.image_width}; }

  void check_promise(std::size_t stream_bytes) const {
    if (jpeg.arith_code == FALSE && size().pixels() > stream_bytes * kMostPixelsInAJpegByte) refuse_promised_pixels();
  }

  /// A file with no end marker is whole if no Huffman scan ran out of bits, and no scan is missing.
  void check_whole() const {
    if (!ran_out_) return;
    if (jpeg.arith_code == TRUE) throw InputError("the file has no end marker, and may be truncated");
    for (int i = 0; i < jpeg.num_components; ++i) {
      const bool is_coarse = jpeg.progressive_mode == TRUE &&
                             std::ranges::any_of(jpeg.coef_bits[i], [](int missing) { return missing != 0; });
      if (is_coarse || jpeg.comp_info[i].quant_table == nullptr) throw InputError("the file is truncated");
    }
  }

  jpeg_decompress_struct jpeg{};

 private:
  [[noreturn]] static void throw_error(j_common_ptr common) {
    if (static_cast<Decoder*>(common->client_data)->ran_out_ || common->err->msg_code == JWRN_HIT_MARKER) {
      throw InputError("the file is truncated");
    }
    std::array<char, JMSG_LENGTH_MAX> message{};
    common->err->format_message(common, message.data());
    throw InputError(fmt::format("bad JPEG data: {}", message.data()));
  }

  /// libjpeg only warns about missing or corrupt data, and invents the pixels.
  static void refuse_damage(j_common_ptr common, int level) {
    if (level >= 0) return;
    const int code = common->err->msg_code;
    if (code == JWRN_JPEG_EOF) {
      static_cast<Decoder*>(common->client_data)->ran_out_ = true;
    } else if (code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
               code != JWRN_NOT_SEQUENTIAL) {
      throw_error(common);
    }
  }

  jpeg_error_mgr errors_{};
  bool ran_out_ = false;
};

void read_orientation(const jpeg_decompress_struct& jpeg, Raster& raster) {
  for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    if (!std::string_view(reinterpret_cast<const char*>(marker->data), marker->data_length).starts_with("Exif"))
      continue;
    const std::optional<Orientation> found = orientation_in_exif({marker->data, marker->data_length});
    raster.orientation = found.value_or(Orientation());
    if (!found) raster.steps.emplace_back("any EXIF orientation ignored, as this Amasia was built without libexif");
    return;
  }
}

/// The files follow Adobe in storing the light that each ink leaves.
void inks_to_rgb(std::span<const std::uint8_t> inks, std::uint8_t* rgb) {
  for (std::size_t i = 0; i < inks.size(); i += 4) {
    for (std::size_t ink = i; ink < i + 3; ++ink)
      *rgb++ = static_cast<std::uint8_t>((inks[ink] * inks[i + 3] + 127) / 255);
  }
}

}  // namespace

Raster decode_jpeg(std::string_view file, const Admit& admit) {
  Decoder decoder;
  jpeg_decompress_struct& jpeg = decoder.jpeg;
  jpeg_save_markers(&jpeg, kExifMarker, 0xFFFF);
  decoder.read_header(file);
  if (jpeg.out_color_space == JCS_UNKNOWN)
    throw InputError(fmt::format("a JPEG of {} channels cannot be read", jpeg.num_components));

  Raster raster{.size = decoder.size()};
  if (jpeg.jpeg_color_space == JCS_YCbCr) {
    jpeg.out_color_space = JCS_GRAYSCALE;  // the file's Y is our grey, and needs a third of the work
    raster.steps.emplace_back(kColourStep);
  }
  raster.channels = jpeg.out_color_space == JCS_GRAYSCALE ? 1 : 3;
  read_orientation(jpeg, raster);
  check_size(raster.size);
  decoder.check_promise(file.size());

  // A file of several scans is held as coefficients until the last has been read.
  const std::size_t coefficients = raster.size.pixels() * static_cast<std::size_t>(jpeg.num_components);
  admit(raster.orientation.shown(raster.size),
        raster.samples() + (jpeg_has_multiple_scans(&jpeg) == TRUE ? coefficients * sizeof(JCOEF) : 0));
  raster.bytes.reserve(raster.samples());
  jpeg_start_decompress(&jpeg);
  const std::size_t row_bytes = raster.size.cols * raster.channels;
  std::vector<std::uint8_t> inks(jpeg.out_color_space == JCS_CMYK ? 4 * raster.size.cols : 0);
  for (std::size_t y = 0; y < raster.size.rows; ++y) {
    raster.bytes.resize((y + 1) * row_bytes);
    JSAMPROW row = inks.empty() ? &raster.bytes[y * row_bytes] : inks.data();
    jpeg_read_scanlines(&jpeg, &row, 1);
    inks_to_rgb(inks, &raster.bytes[y * row_bytes]);
  }
  decoder.check_whole();
  return raster;
}

// libtiff could decode it, but goes on through damage, and reports only a block's first fault, however harmless.
void decode_jpeg_block(const JpegBlock& block, std::uint8_t* rows) {
  Decoder decoder;
  jpeg_decompress_struct& jpeg = decoder.jpeg;
  if (!block.tables.empty()) decoder.read_header(block.tables, false);
  decoder.read_header(block.data);
  const Size size = decoder.size();
  if (size.rows < block.needed.rows || size.cols < block.needed.cols || size.cols > block.most_cols ||
      std::cmp_not_equal(jpeg.num_components, block.channels)) {
    throw InputError(
        fmt::format("bad TIFF data: a JPEG strip or tile is {} with {} channels, and its page needs {} with {}",
                    format_size(size), jpeg.num_components, format_size(block.needed), block.channels));
  }
  decoder.check_promise(block.data.size());

  // Some writers call YCbCr data RGB, but RGB has neither a JFIF marker nor a subsampled channel.
  const bool is_ycbcr = block.channels == 3 && (block.is_ycbcr || jpeg.saw_JFIF_marker == TRUE ||
                                                jpeg.comp_info[0].h_samp_factor > jpeg.comp_info[1].h_samp_factor);
  jpeg.jpeg_color_space = is_ycbcr ? JCS_YCbCr : JCS_UNKNOWN;
  jpeg.out_color_space = is_ycbcr ? JCS_RGB : JCS_UNKNOWN;
  jpeg_start_decompress(&jpeg);
  for (std::size_t y = 0; y < block.needed.rows; ++y) {
    JSAMPROW row = rows + y * block.most_cols * block.channels;
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  decoder.check_whole();
}

}  // namespace amasia
