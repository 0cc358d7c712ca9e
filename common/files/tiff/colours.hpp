// From a palette's indices, and from other colour spaces, to RGB.

#pragma once

#include <memory>
#include <vector>

#include "files/tiff/blocks.hpp"

namespace amasia {

/// The room that libtiff's RGBA reader needs for a message.
inline constexpr std::size_t kRgbaMessageBytes = 1024;

Raster with_palette(const TiffHandle& tiff, Raster indices);

/// libtiff's RGBA reader on the current page.
class RgbaReader {
 public:
  RgbaReader(TiffHandle& tiff, const TiffPage& page);
  RgbaReader(const RgbaReader&) = delete;
  RgbaReader& operator=(const RgbaReader&) = delete;
  ~RgbaReader();

  void decode(BlockPlace place);
  /// Copies the block that was decoded last into a raster of 8-bit RGB.
  void copy(BlockPlace place, Raster& raster) const;

 private:
  TiffHandle& tiff_;
  std::unique_ptr<std::uint32_t[]> pixels_;
  std::vector<std::uint8_t> stored_tile_;
  TIFFRGBAImage image_{};
};

}  // namespace amasia
