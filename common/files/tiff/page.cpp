#include "files/tiff/page.hpp"

#include <fmt/format.h>

#include <map>

#include "amasia/error.hpp"

namespace amasia {
namespace {

[[noreturn]] void refuse_kind(const std::string& kind) {
  throw InputError(fmt::format("a TIFF {} cannot be read", kind));
}

void check_compression(std::uint16_t compression) {
  if (TIFFIsCODECConfigured(compression) != 0) return;
  const TIFFCodec* codec = TIFFFindCODEC(compression);
  refuse_kind(codec != nullptr ? fmt::format("with {} compression, which this libtiff lacks,", codec->name)
                               : fmt::format("with the unknown compression {}", compression));
}

void read_sample_type(const TiffHandle& tiff, TiffPage& page) {
  const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP) refuse_kind("of complex numbers");
  page.is_float = format == SAMPLEFORMAT_IEEEFP;
  page.is_signed = format == SAMPLEFORMAT_INT;
  if (page.is_float ? page.bits == 32 : page.bits >= 1 && page.bits <= 16) return;
  throw InputError(fmt::format("a TIFF of {}-bit {} cannot be read: save it with up to 16 bits, or as 32-bit floats",
                               page.bits, page.is_float ? "floats" : "integers"));
}

void read_colours(const TiffHandle& tiff, TiffPage& page) {
  const auto colours = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const bool is_jpeg = colours == PHOTOMETRIC_YCBCR && !page.is_planar &&
                       tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
  if (is_jpeg) TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  page.is_rgb = colours == PHOTOMETRIC_RGB || is_jpeg;
  page.has_palette = colours == PHOTOMETRIC_PALETTE;
  page.zero_is_white = colours == PHOTOMETRIC_MINISWHITE;
  if (page.samples < page.colours()) throw InputError("bad TIFF data: it has fewer channels than colours");
  if (page.has_palette && (page.is_float || page.is_signed)) refuse_kind("with a palette for floats or signed values");
  if (page.is_rgb || colours <= PHOTOMETRIC_PALETTE) return;

  static const std::map<int, const char*> kNames = {
      {PHOTOMETRIC_MASK, "mask"},     {PHOTOMETRIC_SEPARATED, "CMYK"}, {PHOTOMETRIC_YCBCR, "YCbCr"},
      {PHOTOMETRIC_CIELAB, "L*a*b*"}, {PHOTOMETRIC_ICCLAB, "L*a*b*"},  {PHOTOMETRIC_ITULAB, "L*a*b*"},
      {PHOTOMETRIC_CFA, "raw Bayer"}, {PHOTOMETRIC_LOGL, "LogL"},      {PHOTOMETRIC_LOGLUV, "LogLuv"}};
  throw InputError(fmt::format("a TIFF with {} cannot be read: save it as grey or RGB",
                               kNames.contains(colours) ? fmt::format("{} colours", kNames.at(colours))
                                                        : fmt::format("colours of the kind {}", colours)));
}

/// The most bytes that one stored byte can become, or 0 for the codecs that have no such bound.
std::size_t best_ratio(std::uint16_t compression) {
  static const std::map<int, std::size_t> kRatios = {{COMPRESSION_NONE, 1},
                                                     {COMPRESSION_PACKBITS, 64},
                                                     {COMPRESSION_DEFLATE, kBestDeflateRatio},
                                                     {COMPRESSION_ADOBE_DEFLATE, kBestDeflateRatio},
                                                     {COMPRESSION_LZW, 4096},
                                                     {COMPRESSION_LZMA, 8192},
                                                     {COMPRESSION_ZSTD, 32768}};
  return kRatios.contains(compression) ? kRatios.at(compression) : 0;
}

void check_blocks(const TiffHandle& tiff, const TiffPage& page, std::size_t file_bytes) {
  constexpr std::size_t kLargestPixel = 4096;  // bytes; it keeps the sizes below from overflowing
  check_size(page.block);
  if (page.samples_together() * page.bits > 8 * kLargestPixel) refuse_kind(fmt::format("of {} channels", page.samples));

  const std::uint32_t count = page.is_tiled ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
  std::size_t stored = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint64_t bytes = TIFFGetStrileByteCount(tiff.get(), i);
    if (bytes > file_bytes || TIFFGetStrileOffset(tiff.get(), i) > file_bytes - bytes)
      throw InputError("the file is truncated");
    if (bytes == 0) refuse_kind("with missing strips or tiles");
    stored += bytes;
  }
  const std::size_t ratio = best_ratio(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION));
  const std::size_t promised = std::max(page.block_bytes(), page.size.pixels() * page.samples * page.bits / 8);
  if (ratio != 0 && promised / ratio > stored) refuse_promised_pixels();
}

}  // namespace

TiffPage::TiffPage(const TiffHandle& tiff, std::size_t file_bytes)
    : size{tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)},
      orientation(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)),
      bits(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      samples(tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      is_tiled(TIFFIsTiled(tiff.get()) != 0),
      is_planar(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
  check_size(size);
  if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) refuse_kind("with a volume in one page");
  check_compression(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION));
  read_sample_type(tiff, *this);
  read_colours(tiff, *this);
  block = is_tiled ? Size{tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH), tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH)}
                   : Size{std::min<std::size_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.rows), size.cols};
  check_blocks(tiff, *this, file_bytes);
}

}  // namespace amasia
