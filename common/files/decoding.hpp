#pragma once

#include <string_view>
#include <vector>

#include "files/frames.hpp"
#include "files/raster.hpp"

namespace amasia {

/// The images of a file in any format, as `options` choose them. Each will become levels of `sample_bytes`, for which
/// there must be memory too.
std::vector<Raster> decode(std::string_view file, const ReadOptions& options, std::size_t sample_bytes);

/// T is std::uint8_t or float.
template <class T>
void convert_to_grey(const Raster& raster, ImageView<T> levels);
std::string describe_conversion(const Raster& raster, bool to_integers);

}  // namespace amasia
