#pragma once

#include <array>
#include <cstdint>

#include "core/kernels/histeq_math.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

using Counts = std::array<std::uint32_t, kLevels>;

/// The histogram of a band of rows.
Counts count_band(ImageView<const std::uint8_t> image, Band band);

}  // namespace amasia::openmp
