#pragma once

#include <cstdint>

#include "core/kernels/canny_math.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

inline constexpr std::size_t kWordBits = 64;

/// A word holds 64 pixels of a row. Each row has a spare word after it.
using BitPlane = ImageView<std::uint64_t>;

/// Gradients, suppression and thresholds for a band of a frame's rows, fused. Aperture 0 means that the operands are
/// the gradients.
void find_candidates(const Operands& images, std::size_t frame, int aperture, Thresholds limits, Band rows,
                     BitPlane candidates, BitPlane strong);

/// 255 for each bit that is set, and 0 for the others. If `stream`, call end_streaming() later.
void widen_bits(BitPlane bits, ImageView<std::uint8_t> output, Band rows, bool stream);

}  // namespace amasia::openmp
