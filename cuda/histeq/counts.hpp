#pragma once

#include "core/kernels/histeq_math.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// Sets each frame's row of counts to 0.
void clear_counts(const Runtime& runtime, const Surface& counts);

}  // namespace amasia::cuda
