#include "files/tiff/blocks.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "amasia/error.hpp"

namespace amasia {
namespace {

/// The most bytes that one stored byte can become, or 0 for the codecs that have no such bound.
std::size_t best_ratio(std::uint16_t compression) {
  constexpr std::size_t kBestJpegRatio = 4 * kMostPixelsInAJpegByte;
  static const std::map<int, std::size_t> kRatios = {{COMPRESSION_NONE, 1},
                                                     {COMPRESSION_PACKBITS, 64},
                                                     {COMPRESSION_SGILOG, 512},
                                                     {COMPRESSION_SGILOG24, 512},
                                                     {COMPRESSION_DEFLATE, kBestDeflateRatio},
                                                     {COMPRESSION_ADOBE_DEFLATE, kBestDeflateRatio},
                                                     {COMPRESSION_JPEG, kBestJpegRatio},
                                                     {COMPRESSION_OJPEG, kBestJpegRatio},
                                                     {COMPRESSION_LZW, 4096},
                                                     {COMPRESSION_LZMA, 8192},
                                                     {COMPRESSION_ZSTD, 32768}};
  return kRatios.contains(compression) ? kRatios.at(compression) : 0;
}

std::uint32_t block_count(const TiffHandle& tiff, const TiffPage& page) {
  return page.is_tiled ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
}

std::uint32_t block_number(const TiffHandle& tiff, const TiffPage& page, BlockPlace place, std::size_t plane) {
  const auto top = static_cast<std::uint32_t>(place.top);
  const auto sample = static_cast<std::uint16_t>(plane);
  return page.is_tiled ? TIFFComputeTile(tiff.get(), static_cast<std::uint32_t>(place.left), top, 0, sample)
                       : TIFFComputeStrip(tiff.get(), top, sample);
}

/// Empty for an absent block.
std::string_view stored_bytes(const TiffHandle& tiff, std::uint32_t number) {
  const std::string_view file = tiff.file();
  const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), number);
  const std::uint64_t bytes = TIFFGetStrileByteCount(tiff.get(), number);
  if (offset == 0 || bytes == 0) return {};
  if (bytes > file.size() || offset > file.size() - bytes) throw InputError("the file is truncated");
  return file.substr(offset, bytes);
}

/// libtiff's sizes allow for subsampled colours.
std::size_t decoded_bytes(const TiffHandle& tiff, const TiffPage& page, std::uint32_t number) {
  if (page.is_tiled) return TIFFTileSize64(tiff.get());
  const std::size_t top = number % ceil_div(page.size.rows, page.block.rows) * page.block.rows;
  return TIFFVStripSize64(tiff.get(), static_cast<std::uint32_t>(std::min(page.block.rows, page.size.rows - top)));
}

}  // namespace

void check_blocks(const TiffHandle& tiff, const TiffPage& page) {
  constexpr std::size_t kLargestPixel = 4096;  // bytes; it keeps the sizes below from overflowing
  check_size(page.block);
  if (page.samples_together() * page.bits > 8 * kLargestPixel) refuse_kind(fmt::format("of {} channels", page.samples));

  std::size_t stored = 0;
  std::size_t promised = 0;
  for (std::uint32_t i = 0, count = block_count(tiff, page); i < count; ++i) {
    const std::size_t bytes = stored_bytes(tiff, i).size();
    // An old-style JPEG may keep all its strips in the first.
    const bool is_stored = bytes > 0 || page.compression == COMPRESSION_OJPEG;
    if (!is_stored && tiff.lacks_blocks())
      throw InputError("bad TIFF data: it has fewer strips or tiles than its size needs");
    stored += bytes;
    promised += is_stored ? decoded_bytes(tiff, page, i) : 0;
  }
  const std::size_t ratio = best_ratio(page.compression);
  if (ratio != 0 && promised / ratio > stored) refuse_promised_pixels();
}

std::optional<std::size_t> bytes_in_one_piece(const TiffHandle& tiff, const TiffPage& page) {
  if (page.compression != COMPRESSION_NONE || page.is_tiled) return std::nullopt;
  const std::uint64_t start = TIFFGetStrileOffset(tiff.get(), 0);
  std::size_t bytes = 0;
  for (std::uint32_t i = 0, count = block_count(tiff, page); i < count; ++i) {
    if (stored_bytes(tiff, i).empty() || TIFFGetStrileOffset(tiff.get(), i) != start + bytes) return std::nullopt;
    bytes += decoded_bytes(tiff, page, i);
  }
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

bool is_absent(const TiffHandle& tiff, const TiffPage& page, BlockPlace place, std::size_t plane) {
  return page.compression != COMPRESSION_OJPEG && stored_bytes(tiff, block_number(tiff, page, place, plane)).empty();
}

void decode_block(TiffHandle& tiff, const TiffPage& page, BlockPlace place, std::size_t plane, std::uint8_t* buffer) {
  const std::uint32_t number = block_number(tiff, page, place, plane);
  if (page.compression == COMPRESSION_JPEG && page.bits == 8) {
    const std::span<const char> tables = tiff.values<char>(TIFFTAG_JPEGTABLES);
    decode_jpeg_block({{tables.begin(), tables.end()},
                       stored_bytes(tiff, number),
                       place.size,
                       page.block.cols,
                       page.samples_together(),
                       page.is_ycbcr},
                      buffer);
    return;
  }
  const auto room = static_cast<tmsize_t>(page.block_bytes());
  const tmsize_t got = (page.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff.get(), number, buffer, room);
  tiff.check_strictly(std::cmp_greater_equal(got, place.size.rows * page.block_row_bytes()));
}

}  // namespace amasia
