// The tuned kernels for any factor and sigma.

#pragma once

#include "core/planning/blur.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// For 8-bit images.
Pipeline matrix_downsample(Runtime& runtime, const Blur& blur, BatchSize output, Workspace& workspace);
/// For tiny 8-bit frames, with their whole_frame_matrices().
Pipeline whole_frame_downsample(Runtime& runtime, const std::vector<std::uint8_t>& weights, std::size_t frames,
                                Workspace& workspace);
/// For 16-bit and float images.
template <class T>
Pipeline tiled_downsample(Runtime& runtime, const Blur& blur, BatchSize output);

}  // namespace amasia::cuda
