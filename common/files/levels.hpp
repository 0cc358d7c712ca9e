// From a file's stored samples to grey levels.

#pragma once

#include <span>

#include "amasia/image_file.hpp"
#include "files/raster.hpp"

namespace amasia {

/// Fills a frame from each raster, and writes the options' conversion and advice. T is std::uint8_t or float.
template <class T>
void convert_to_levels(std::span<const Raster> rasters, const ReadOptions& options, BatchView<T> frames);

}  // namespace amasia
