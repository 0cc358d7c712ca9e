// write_tiff().

#include <algorithm>

#include "files/tiff/handle.hpp"
#include "files/tiff/tiff.hpp"

namespace amasia {
namespace {

template <class T>
void write_page(TiffHandle& tiff, ImageView<const T> image) {
  constexpr std::size_t kStripBytes = 1 << 18;
  const auto [rows, cols] = image.size;
  const std::size_t strip_rows = std::clamp<std::size_t>(kStripBytes / (cols * sizeof(T)), 1, rows);
  const auto set = [&](std::uint32_t tag, std::size_t value) {
    tiff.check(TIFFSetField(tiff.get(), tag, static_cast<std::uint32_t>(value)) != 0);
  };
  set(TIFFTAG_IMAGEWIDTH, cols);
  set(TIFFTAG_IMAGELENGTH, rows);
  set(TIFFTAG_BITSPERSAMPLE, 8 * sizeof(T));
  set(TIFFTAG_SAMPLESPERPIXEL, 1);
  set(TIFFTAG_SAMPLEFORMAT, std::is_integral_v<T> ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_ROWSPERSTRIP, strip_rows);

  std::vector<T> strip(strip_rows * cols);
  for (std::size_t top = 0; top < rows; top += strip_rows) {
    const std::size_t count = std::min(strip_rows, rows - top);
    for (std::size_t y = 0; y < count; ++y) std::copy_n(image.row(top + y), cols, &strip[y * cols]);
    tiff.check(TIFFWriteRawStrip(tiff.get(), static_cast<std::uint32_t>(top / strip_rows), strip.data(),
                                 static_cast<tmsize_t>(count * cols * sizeof(T))) >= 0);
  }
  tiff.check(TIFFWriteDirectory(tiff.get()) != 0);
}

}  // namespace

template <class T>
void write_tiff(int descriptor, BatchView<const T> frames) {
  // Older programs cannot read BigTIFF, so it is kept for files that may pass 4 GiB with their tags.
  constexpr std::size_t kMostBytes = 4'200'000'000;
  constexpr std::size_t kTagBytes = 256;
  TiffHandle tiff(descriptor, frames.size.pixels() * sizeof(T) + frames.size.frames * kTagBytes > kMostBytes);
  for (std::size_t i = 0; i < frames.size.frames; ++i) write_page(tiff, frames.frame(i));
}

template void write_tiff(int, BatchView<const std::uint8_t>);
template void write_tiff(int, BatchView<const std::uint32_t>);
template void write_tiff(int, BatchView<const std::uint16_t>);
template void write_tiff(int, BatchView<const float>);

}  // namespace amasia
