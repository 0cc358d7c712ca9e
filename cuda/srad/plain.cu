#include <algorithm>
#include <utility>

#include "core/kernels/srad_math.hpp"
#include "core/operations/srad.hpp"
#include "cuda/runtime/launch.cuh"
#include "cuda/srad/levels.hpp"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 256;
constexpr unsigned kMostBlocks = 1024;

/// A tree of fixed shape, so that every run adds in the same order.
__device__ Moments<float> sum_block(Moments<float> own) {
  __shared__ float2 sums[kThreads];
  sums[threadIdx.x] = {own.sum, own.squares};
  __syncthreads();
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x].x += sums[threadIdx.x + half].x;
      sums[threadIdx.x].y += sums[threadIdx.x + half].y;
    }
    __syncthreads();
  }
  return {sums[0].x, sums[0].y};
}

__global__ void take_first_pivot(Plane<float> region, Diffusion* diffusion) { *diffusion = {region(0, 0), 0, 0, 0}; }

__global__ void sum_rows(Plane<float> region, const Diffusion* diffusion, Moments<float>* partial_sums) {
  const float pivot = diffusion->mean;
  Moments<float> sums;
  for (int y = static_cast<int>(blockIdx.x); y < region.rows; y += static_cast<int>(gridDim.x)) {
    const float* row = region.row(y);
    for (int x = static_cast<int>(threadIdx.x); x < region.cols; x += kThreads) sums.add(row[x] - pivot);
  }
  sums = sum_block(sums);
  if (threadIdx.x == 0) partial_sums[blockIdx.x] = sums;
}

__global__ void finish_sums(const Moments<float>* partial_sums, unsigned blocks, float pixels, float lambda,
                            Diffusion* diffusion) {
  Moments<float> sums;
  for (unsigned i = threadIdx.x; i < blocks; i += kThreads) sums = sums + partial_sums[i];
  sums = sum_block(sums);
  if (threadIdx.x == 0) *diffusion = Diffusion::from(sums, pixels, diffusion->mean, lambda);
}

__global__ void find_coefficients(Plane<float> j, Plane<float> c, const Diffusion* diffusion) {
  const auto [y, x] = own_pixel(j.cols);
  if (!j.contains(y, x)) return;
  const auto [numerator, denominator] = diffusion->coefficient(j(y, x), j.nearest(y - 1, x), j.nearest(y + 1, x),
                                                               j.nearest(y, x - 1), j.nearest(y, x + 1));
  c(y, x) = fminf(1, numerator / denominator);
}

__global__ void update(Plane<float> j, Plane<float> c, Plane<float> next, const Diffusion* diffusion) {
  const auto [y, x] = own_pixel(j.cols);
  if (!j.contains(y, x)) return;
  const float centre = j(y, x);
  next(y, x) =
      centre + diffusion->step *
                   (c(y, x) * (j.nearest(y - 1, x) - centre) + c.nearest(y + 1, x) * (j.nearest(y + 1, x) - centre) +
                    c(y, x) * (j.nearest(y, x - 1) - centre) + c.nearest(y, x + 1) * (j.nearest(y, x + 1) - centre));
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, Size size) {
  const Region region = region_of(srad, size);
  const auto blocks = static_cast<unsigned>(std::min<std::size_t>(size_of(region).rows, kMostBlocks));
  const OwnedSurface spare = runtime.allocate_image(size, sizeof(float));
  const OwnedSurface coefficients = runtime.allocate_image(size, sizeof(float));
  const Memory sums_memory = runtime.allocate(blocks * sizeof(Moments<float>));
  const Memory diffusion_memory = runtime.allocate(sizeof(Diffusion));

  const auto iterate = [=, &runtime](const Operands& images) {
    Surface j = images.output;
    Surface next = spare.surface;
    const auto c = plane_of<float>(coefficients.surface);
    auto* partial_sums = static_cast<Moments<float>*>(sums_memory.get());
    auto* diffusion = static_cast<Diffusion*>(diffusion_memory.get());
    const auto in_region = [&] {
      return plane_of<float>(crop(j, region.first_row, region.first_col, size_of(region)));
    };
    const auto measure = [&] {
      launch(runtime, sum_rows, {blocks, kThreads}, in_region(), diffusion, partial_sums);
      launch(runtime, finish_sums, {1, kThreads}, partial_sums, blocks, static_cast<float>(size_of(region).pixels()),
             static_cast<float>(srad.lambda), diffusion);
    };
    launch(runtime, take_first_pivot, {1, 1}, in_region(), diffusion);
    measure();  // only to move the pivot to the mean
    for (int iteration = 0; iteration < srad.iterations; ++iteration) {
      measure();
      launch(runtime, find_coefficients, pixel_grid(size), plane_of<float>(j), c, diffusion);
      launch(runtime, update, pixel_grid(size), plane_of<float>(j), c, plane_of<float>(next), diffusion);
      std::swap(j, next);
    }
  };
  return between_extract_and_compress(runtime, srad, spare, {"iterate", iterate});
}

}  // namespace

Implementations plain_srad() { return implement(plan_srad); }

}  // namespace amasia::cuda
