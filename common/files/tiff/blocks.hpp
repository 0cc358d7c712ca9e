// A page's strips or tiles.

#pragma once

#include <optional>

#include "files/tiff/page.hpp"

namespace amasia {

/// The part of the image that a block covers.
struct BlockPlace {
  std::size_t top, left;
  Size size;
};

/// Throws InputError if the blocks cannot hold the pixels that the page promises.
void check_blocks(const TiffHandle& tiff, const TiffPage& page);

/// How many bytes the page's pixels take, if they are uncompressed and in one piece.
std::optional<std::size_t> bytes_in_one_piece(const TiffHandle& tiff, const TiffPage& page);

/// GDAL and others can leave out the blocks that have no data.
bool is_absent(const TiffHandle& tiff, const TiffPage& page, BlockPlace place, std::size_t plane);

/// Fills the rows of `buffer` that lie in the image. It has room for the page's block_bytes().
void decode_block(TiffHandle& tiff, const TiffPage& page, BlockPlace place, std::size_t plane, std::uint8_t* buffer);

}  // namespace amasia
