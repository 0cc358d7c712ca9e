#pragma once

#include <span>

#include "amasia/samples.hpp"
#include "files/frames.hpp"
#include "files/raster.hpp"

namespace amasia {

/// Throws InputError if the default levels would clamp the values of a file of more than 8 bits, or leave few of them
/// apart. If the request has a place for advice, it writes the range there instead.
void check_range(std::span<const Raster> rasters, const ReadRequest& request, SampleType type);

}  // namespace amasia
