// From a block's samples, of any type, to a raster's.

#pragma once

#include "files/tiff/blocks.hpp"

namespace amasia {

/// Copies a decoded block into the raster, from this channel on. Signed integers are shifted to start at 0.
void copy_samples(const TiffPage& page, const std::uint8_t* block, BlockPlace place, std::size_t first_channel,
                  Raster& raster);

}  // namespace amasia
