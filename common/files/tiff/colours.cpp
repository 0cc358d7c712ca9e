#include "files/tiff/colours.hpp"

#include <array>
#include <utility>

#include "amasia/error.hpp"

namespace amasia {

// Writers widen 8-bit colours by 256, by 257 or not at all, so the high byte counts, or the low if that is all.
Raster with_palette(const TiffHandle& tiff, Raster indices) {
  std::uint16_t* red = nullptr;
  std::uint16_t* green = nullptr;
  std::uint16_t* blue = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
    throw InputError("bad TIFF data: its palette is missing");
  int shift = 0;
  for (std::size_t i = 0; i <= indices.maxval; ++i) shift = (red[i] | green[i] | blue[i]) > 255 ? 8 : shift;

  Raster colours{.size = indices.size,
                 .channels = 3,
                 .orientation = indices.orientation,
                 .steps = std::move(indices.steps),
                 .missing = std::move(indices.missing)};
  colours.bytes.reserve(colours.samples());
  for (std::size_t i = 0; i < indices.samples(); ++i) {
    for (const std::uint16_t* channel : {red, green, blue})
      colours.bytes.push_back(static_cast<std::uint8_t>(channel[indices.integer(i)] >> shift));
  }
  return colours;
}

RgbaReader::RgbaReader(TiffHandle& tiff, const TiffPage& page)
    : tiff_(tiff), pixels_(std::make_unique_for_overwrite<std::uint32_t[]>(page.block.pixels())) {
  constexpr int kStopsOnErrors = 1;
  std::array<char, kRgbaMessageBytes> cause{};
  if (TIFFRGBAImageBegin(&image_, tiff.get(), kStopsOnErrors, cause.data()) == 0)
    throw InputError(std::string("libtiff cannot convert its colours: save it as grey or RGB. ") + cause.data());
  image_.req_orientation = image_.orientation;  // libtiff would mirror the pixels, but never transposes them
  if (!page.is_tiled || page.compression != COMPRESSION_NONE) return;
  // libtiff 4.5 refuses such a tile unless its buffer has the very same size, and rounds that of its own up.
  stored_tile_.resize(TIFFTileSize64(tiff.get()));
  TIFFReadBufferSetup(tiff.get(), stored_tile_.data(), std::ssize(stored_tile_));
}

RgbaReader::~RgbaReader() {
  TIFFRGBAImageEnd(&image_);
  if (!stored_tile_.empty()) TIFFReadBufferSetup(tiff_.get(), nullptr, 1);
}

void RgbaReader::decode(BlockPlace place) {
  image_.row_offset = static_cast<int>(place.top);
  image_.col_offset = static_cast<int>(place.left);
  tiff_.check_strictly(TIFFRGBAImageGet(&image_, pixels_.get(), static_cast<std::uint32_t>(place.size.cols),
                                        static_cast<std::uint32_t>(place.size.rows)) != 0);
}

void RgbaReader::copy(BlockPlace place, Raster& raster) const {
  const std::uint32_t* pixel = pixels_.get();
  for (std::size_t y = place.top; y < place.top + place.size.rows; ++y) {
    std::uint8_t* to = &raster.bytes[3 * (y * raster.size.cols + place.left)];
    for (std::size_t x = 0; x < place.size.cols; ++x, ++pixel) {
      for (const std::uint32_t colour : {TIFFGetR(*pixel), TIFFGetG(*pixel), TIFFGetB(*pixel)})
        *to++ = static_cast<std::uint8_t>(colour);
    }
  }
}

}  // namespace amasia
