#pragma once

#include "cuda/runtime/backend.hpp"
#include "kernels/blur.hpp"

namespace amasia::cuda {

/// The tuned path for any factor and sigma.
template <class T>
Pipeline tiled_downsample(Runtime& runtime, const Blur& blur, Size output);

}  // namespace amasia::cuda
