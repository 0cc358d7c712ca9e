#pragma once

#include <optional>
#include <vector>

#include "files/raster.hpp"
#include "files/tiff/handle.hpp"
#include "files/tiff/makers.hpp"

namespace amasia {

enum class Colours : std::uint8_t { grey, palette, rgb, other };

/// What the current page's tags say. Its samples are stored in blocks, which are strips or tiles.
struct TiffPage {
  /// Throws InputError for a kind that cannot be read, and for a page that promises more than the file holds.
  TiffPage(const TiffHandle& tiff, Maker maker);

  /// Those of a frame's raster. Alpha and other extra ones are not kept.
  [[nodiscard]] std::size_t channels() const { return colours == Colours::rgb || colours == Colours::other ? 3 : 1; }
  /// The blocks that hold one part of a frame.
  [[nodiscard]] std::size_t planes() const {
    if (!is_planar) return 1;
    return colours == Colours::other ? samples : channels();
  }
  [[nodiscard]] std::size_t samples_together() const { return is_planar ? 1 : samples; }
  [[nodiscard]] std::size_t block_row_bytes() const { return ceil_div(block.cols * samples_together() * bits, 8); }
  [[nodiscard]] std::size_t block_bytes() const { return block.rows * block_row_bytes(); }
  [[nodiscard]] bool needs_doubles() const { return bits > (is_float ? 32U : 16U); }
  /// The memory for a frame, and for decoding one.
  [[nodiscard]] std::size_t raster_bytes() const;
  [[nodiscard]] std::size_t scratch_bytes() const;

  Size size;
  Size block;
  Orientation orientation;
  std::size_t bits;
  std::size_t samples;
  std::uint16_t compression;
  bool is_tiled;
  bool is_planar;
  bool is_float = false;
  bool is_signed = false;
  Colours colours = Colours::grey;
  bool is_ycbcr = false;
  bool zero_is_white = false;
  /// The first plane of each frame. Grey samples in separate planes are a frame each.
  std::vector<std::size_t> frame_planes = {0};
  std::optional<double> no_data{};
};

/// `kind` goes on from "a TIFF".
[[noreturn]] void refuse_kind(const std::string& kind);

/// Decodes the current page's frame that starts at that plane.
Raster read_pixels(TiffHandle& tiff, const TiffPage& page, std::size_t first_plane);

}  // namespace amasia
