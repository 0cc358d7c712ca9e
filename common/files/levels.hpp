// From a file's stored samples to grey levels.

#pragma once

#include <span>

#include "files/frames.hpp"
#include "files/raster.hpp"

namespace amasia {

/// Fills a frame from each raster, and writes the options' conversion and advice. T is as in read_frames().
template <class T>
void convert_to_levels(std::span<const Raster> rasters, const ReadRequest& request, BatchView<T> frames);

}  // namespace amasia
