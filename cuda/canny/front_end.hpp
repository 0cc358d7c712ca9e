#pragma once

#include "amasia/canny.hpp"
#include "core/kernels/canny_math.hpp"
#include "core/planning/bit_planes.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

// Stages that fuse gradients, suppression and thresholds, and write the candidates and the strong pixels as bit planes.

/// Aperture 3 with the L1 norm, whose numbers are small enough for half precision.
Stage half_front_end(Runtime& runtime, Thresholds limits, BatchSize size, const BitPlanes& planes);
/// Any aperture and norm. Aperture 0 means that the operands are the gradients.
Stage integer_front_end(Runtime& runtime, int aperture, Thresholds limits, BatchSize size, const BitPlanes& planes);

}  // namespace amasia::cuda
