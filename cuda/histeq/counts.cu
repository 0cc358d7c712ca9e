#include "cuda/histeq/counts.hpp"

#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

__global__ void clear(Plane<std::uint32_t> counts) {
  counts.frame(blockIdx.x).data[blockIdx.y * kLevels + threadIdx.x] = 0;
}

}  // namespace

void clear_counts(const Runtime& runtime, const Surface& counts) {
  launch(runtime, clear, {dim3(counts.frames, counts.size.cols / kLevels), kLevels}, plane_of<std::uint32_t>(counts));
}

}  // namespace amasia::cuda
