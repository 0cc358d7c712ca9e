#pragma once

#include <string_view>
#include <vector>

#include "files/frames.hpp"
#include "files/raster.hpp"

namespace amasia {

/// The images of a file in any format, as the request chooses them. Each will become levels of `sample_bytes`, for
/// which there must be memory too.
std::vector<Raster> decode(std::string_view file, const ReadRequest& request, std::size_t sample_bytes);

}  // namespace amasia
