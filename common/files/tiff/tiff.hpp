// These exist in a build with AMASIA_HAS_TIFF.

#pragma once

#include <string_view>
#include <vector>

#include "amasia/batch.hpp"
#include "files/frames.hpp"
#include "files/raster.hpp"

namespace amasia {

std::vector<Raster> decode_tiff(std::string_view file, const ReadRequest& request, const Admit& admit);

/// An uncompressed page for each frame, into an empty file that can be read and sought.
template <class T>
void write_tiff(int descriptor, BatchView<const T> frames);

}  // namespace amasia
