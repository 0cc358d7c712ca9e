#pragma once

#include "files/raster.hpp"
#include "files/tiff/handle.hpp"

namespace amasia {

/// What the current page's tags say. Its samples are stored in blocks, which are strips or tiles.
struct TiffPage {
  /// Throws InputError for a kind that cannot be read, and for a page that promises more than the file holds.
  TiffPage(const TiffHandle& tiff, std::size_t file_bytes);

  /// The channels that are kept: alpha and other extra ones are not.
  [[nodiscard]] std::size_t colours() const { return is_rgb ? 3 : 1; }
  [[nodiscard]] std::size_t planes() const { return is_planar ? colours() : 1; }
  [[nodiscard]] std::size_t samples_together() const { return is_planar ? 1 : samples; }
  [[nodiscard]] std::size_t block_row_bytes() const { return ceil_div(block.cols * samples_together() * bits, 8); }
  [[nodiscard]] std::size_t block_bytes() const { return block.rows * block_row_bytes(); }
  [[nodiscard]] std::size_t raster_bytes() const {
    return size.pixels() * (has_palette ? 5 : colours() * ceil_div(bits, 8));
  }

  Size size;
  Size block;
  Orientation orientation;
  std::size_t bits;
  std::size_t samples;
  bool is_tiled;
  bool is_planar;
  bool is_float = false;
  bool is_signed = false;
  bool is_rgb = false;
  bool has_palette = false;
  bool zero_is_white = false;
};

/// Decodes the current page.
Raster read_pixels(TiffHandle& tiff, const TiffPage& page);

}  // namespace amasia
