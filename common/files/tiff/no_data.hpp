// GDAL's tag for the value that stands where nothing was measured.

#pragma once

#include <optional>

#include "files/tiff/page.hpp"

namespace amasia {

/// Throws InputError if the current page's tag holds no number.
std::optional<double> no_data_value(const TiffHandle& tiff);

/// Marks the pixels that have the page's value, or NaN, in all their channels. The samples are not yet inverted.
void mark_no_data(const TiffPage& page, Raster& raster);

}  // namespace amasia
