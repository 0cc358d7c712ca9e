#pragma once

#include "core/kernels/blur.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// The tuned path for any factor and sigma.
template <class T>
Pipeline tiled_downsample(Runtime& runtime, const Blur& blur, Size output);

}  // namespace amasia::cuda
