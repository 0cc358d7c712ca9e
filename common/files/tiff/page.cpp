#include "files/tiff/page.hpp"

#include <fmt/format.h>

#include <map>

#include "amasia/error.hpp"
#include "files/tiff/blocks.hpp"
#include "files/tiff/colours.hpp"
#include "files/tiff/no_data.hpp"

namespace amasia {
namespace {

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
  if (page.is_float ? page.bits == 16 || page.bits == 32 || page.bits == 64 : page.bits >= 1 && page.bits <= 32) return;
  throw InputError(fmt::format("a TIFF of {}-bit {} cannot be read: save it with 32 bits", page.bits,
                               page.is_float ? "floats" : "integers"));
}

/// libtiff's RGBA reader takes these only with some sample types.
void check_other_colours(const TiffHandle& tiff, const TiffPage& page, std::uint16_t kind) {
  const bool is_whole_bytes = page.bits == 8 && !page.is_signed && !page.is_float;
  std::array<char, kRgbaMessageBytes> unused{};
  const bool has_type = is_whole_bytes || (kind != PHOTOMETRIC_SEPARATED && kind != PHOTOMETRIC_YCBCR);
  if (has_type && TIFFRGBAImageOK(tiff.get(), unused.data()) != 0) return;

  static const std::map<int, const char*> kNames = {{PHOTOMETRIC_SEPARATED, "CMYK or other inks"},
                                                    {PHOTOMETRIC_YCBCR, "YCbCr"},
                                                    {PHOTOMETRIC_CIELAB, "L*a*b*"},
                                                    {PHOTOMETRIC_ICCLAB, "ICC L*a*b*"},
                                                    {PHOTOMETRIC_ITULAB, "ITU L*a*b*"},
                                                    {PHOTOMETRIC_CFA, "raw Bayer"},
                                                    {PHOTOMETRIC_LOGL, "LogL"},
                                                    {PHOTOMETRIC_LOGLUV, "LogLuv"}};
  throw InputError(fmt::format("a TIFF with {} {}-bit channels in {} cannot be read: save it as grey or RGB",
                               page.samples, page.bits,
                               kNames.contains(kind) ? kNames.at(kind) : fmt::format("the colour space {}", kind)));
}

void read_colours(const TiffHandle& tiff, Maker maker, TiffPage& page) {
  const auto kind = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const bool is_for_show = stores_measurements(maker, page.bits);
  page.is_ycbcr = kind == PHOTOMETRIC_YCBCR;
  page.zero_is_white = kind == PHOTOMETRIC_MINISWHITE && !is_for_show;
  if (page.is_ycbcr && page.samples == 1) return;  // Y alone is grey
  if (page.is_ycbcr && !page.is_planar && page.compression == COMPRESSION_JPEG) {
    TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    page.colours = Colours::rgb;
  } else if (kind == PHOTOMETRIC_RGB) {
    page.colours = Colours::rgb;
  } else if (kind == PHOTOMETRIC_PALETTE && !is_for_show) {
    if (page.is_float || page.is_signed || page.bits > 16) refuse_kind("with a palette for this type of sample");
    page.colours = Colours::palette;
  } else if (kind > PHOTOMETRIC_MASK) {
    check_other_colours(tiff, page, kind);
    page.colours = Colours::other;
  }
  if (page.colours == Colours::rgb && page.samples < 3)
    throw InputError("bad TIFF data: it has fewer channels than colours");
}

void find_frame_planes(const TiffHandle& tiff, TiffPage& page) {
  if (!page.is_planar || page.colours != Colours::grey) return;
  const std::span<const std::uint16_t> extras = tiff.values<std::uint16_t>(TIFFTAG_EXTRASAMPLES);
  for (std::size_t plane = 1; plane < page.samples; ++plane) {
    const std::size_t from_end = page.samples - plane;
    if (from_end > extras.size() || extras[extras.size() - from_end] == EXTRASAMPLE_UNSPECIFIED)
      page.frame_planes.push_back(plane);
  }
}

}  // namespace

void refuse_kind(const std::string& kind) { throw InputError(fmt::format("a TIFF {} cannot be read", kind)); }

TiffPage::TiffPage(const TiffHandle& tiff, Maker maker)
    : size{tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)},
      orientation(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)),
      bits(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      samples(tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      compression(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION)),
      is_tiled(TIFFIsTiled(tiff.get()) != 0),
      is_planar(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
      no_data(no_data_value(tiff)) {
  check_size(size);
  if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) refuse_kind("with a volume in one page");
  check_compression(compression);
  read_sample_type(tiff, *this);
  read_colours(tiff, maker, *this);
  find_frame_planes(tiff, *this);
  block = is_tiled ? Size{tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH), tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH)}
                   : Size{std::min<std::size_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.rows), size.cols};
  check_blocks(tiff, *this);
}

std::size_t TiffPage::raster_bytes() const {
  if (colours == Colours::other) return size.pixels() * channels();
  std::size_t sample_bytes = is_float ? sizeof(float) : ceil_div(bits, 8);
  if (needs_doubles()) sample_bytes = sizeof(double);
  return size.pixels() * (channels() * sample_bytes + (colours == Colours::palette ? 3 : 0));
}

std::size_t TiffPage::scratch_bytes() const {
  return block_bytes() + (colours == Colours::other ? planes() * block_bytes() + 4 * block.pixels() : 0);
}

}  // namespace amasia
