#include "cuda/srad/levels.hpp"

#include <math_constants.h>

#include "core/kernels/srad_math.hpp"
#include "cuda/runtime/pointwise.cuh"

namespace amasia::cuda {
namespace {

struct Extract {
  bool* is_out_of_range;

  __device__ Extract for_frame(unsigned frame) const { return {is_out_of_range + frame}; }
  __device__ float operator()(float level, bool is_pixel) const {
    if (is_pixel && !is_srad_level(level)) *is_out_of_range = true;
    return expf(level / 255) * kSradScale;
  }
};

struct Compress {
  const bool* is_out_of_range;

  __device__ auto for_frame(unsigned frame) const {
    return [gain = is_out_of_range[frame] ? CUDART_NAN_F : 255](float j, bool /*is_pixel*/) {
      return gain * logf(j / kSradScale);
    };
  }
};

}  // namespace

Pipeline between_extract_and_compress(Runtime& runtime, BatchSize size, const std::optional<ImagePiece>& result,
                                      Stage iterate, Workspace& workspace) {
  const auto is_out_of_range = workspace.scratch<bool>(size.frames);
  const auto extract = [=, &runtime](const Operands& images) {
    runtime.queue().fill(is_out_of_range.get(), 0, images.input().frames);
    map_pixels<float, float>(runtime, images.input(), images.output(), Extract{is_out_of_range.get()});
  };
  const auto compress = [=, &runtime](const Operands& images) {
    map_pixels<float, float>(runtime, result ? result->surface() : images.output(), images.output(),
                             Compress{is_out_of_range.get()});
  };
  return {{"extract", extract}, std::move(iterate), {"compress", compress}};
}

}  // namespace amasia::cuda
