#include <algorithm>
#include <utility>

#include "core/kernels/srad_math.hpp"
#include "core/operations/srad.hpp"
#include "core/planning/srad_sums.hpp"
#include "core/planning/srad_turns.hpp"
#include "cuda/runtime/launch.cuh"
#include "cuda/srad/levels.hpp"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 256;
/// Float sums of more terms than a thread finds in so many columns would lose precision.
constexpr int kPieceCols = 64 * kThreads;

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

/// A block for each frame, here and in finish_sums().
__global__ void take_first_pivots(Plane<float> region, Diffusion* diffusions) {
  diffusions[blockIdx.x] = {region.frame(blockIdx.x)(0, 0), 0, 0, 0};
}

__global__ void sum_rows(Plane<float> regions, int blocks_in_frame, const Diffusion* diffusions,
                         Moments<float>* partial_sums) {
  const unsigned frame = blockIdx.x / blocks_in_frame;
  const Plane<float> region = regions.frame(frame);
  const float pivot = diffusions[frame].mean;
  LongSum sums;
  for (int y = static_cast<int>(blockIdx.x % blocks_in_frame); y < region.rows; y += blocks_in_frame) {
    const float* row = region.row(y);
    for (int first = 0; first < region.cols; first += kPieceCols) {
      Moments<float> piece;
      for (int x = first + static_cast<int>(threadIdx.x); x < min(first + kPieceCols, region.cols); x += kThreads)
        piece.add(row[x] - pivot);
      sums.add(piece);
    }
  }
  const Moments<float> total = sum_block(sums.total);
  if (threadIdx.x == 0) partial_sums[blockIdx.x] = total;
}

__global__ void finish_sums(const Moments<float>* partial_sums, unsigned blocks_in_frame, float pixels, float lambda,
                            Diffusion* diffusions) {
  Moments<float> sums;
  for (unsigned i = threadIdx.x; i < blocks_in_frame; i += kThreads)
    sums = sums + partial_sums[blockIdx.x * blocks_in_frame + i];
  sums = sum_block(sums);
  if (threadIdx.x == 0) diffusions[blockIdx.x] = diffusion_from(sums, pixels, diffusions[blockIdx.x].mean, lambda);
}

__global__ void find_coefficients(Plane<float> images, Plane<float> c, const Diffusion* diffusions) {
  const auto [frame, y, x] = own_pixel(images);
  const Plane<float> j = images.frame(frame);
  if (!j.contains(y, x)) return;
  const auto [numerator, denominator] = coefficient_at(diffusions[frame], j(y, x), j.nearest(y - 1, x),
                                                       j.nearest(y + 1, x), j.nearest(y, x - 1), j.nearest(y, x + 1));
  c.frame(frame)(y, x) = fminf(1, numerator / denominator);
}

__global__ void update(Plane<float> images, Plane<float> coefficients, Plane<float> next, const Diffusion* diffusions) {
  const auto [frame, y, x] = own_pixel(images);
  const Plane<float> j = images.frame(frame);
  const Plane<float> c = coefficients.frame(frame);
  if (!j.contains(y, x)) return;
  const float centre = j(y, x);
  next.frame(frame)(y, x) =
      centre + diffusions[frame].step *
                   (c(y, x) * (j.nearest(y - 1, x) - centre) + c.nearest(y + 1, x) * (j.nearest(y + 1, x) - centre) +
                    c(y, x) * (j.nearest(y, x - 1) - centre) + c.nearest(y, x + 1) * (j.nearest(y, x + 1) - centre));
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  const Region region = region_of(srad, size.frame);
  const auto frames = static_cast<unsigned>(size.frames);
  const auto blocks = static_cast<unsigned>(summing_groups(srad, size.frame, workspace.call()));
  const ImagePiece spare = workspace.scratch_image<float>(size);
  const ImagePiece coefficients = workspace.scratch_image<float>(size);
  const auto sums_memory = workspace.scratch<Moments<float>>(size.frames * blocks);
  const auto diffusion_memory = workspace.scratch<Diffusion>(size.frames);

  const auto iterate = [=, &runtime](const Operands& images) {
    Surface j = images.output();
    Surface next = spare.surface();
    const auto c = plane_of<float>(coefficients.surface());
    Moments<float>* partial_sums = sums_memory.get();
    Diffusion* diffusions = diffusion_memory.get();
    const auto in_region = [&] {
      return plane_of<float>(crop(j, region.first_row, region.first_col, size_of(region)));
    };
    const auto measure = [&] {
      launch(runtime, sum_rows, {frames * blocks, kThreads}, in_region(), static_cast<int>(blocks), diffusions,
             partial_sums);
      launch(runtime, finish_sums, {frames, kThreads}, partial_sums, blocks,
             static_cast<float>(size_of(region).pixels()), static_cast<float>(srad.lambda), diffusions);
    };
    launch(runtime, take_first_pivots, {frames, 1}, in_region(), diffusions);
    measure();  // only to move the pivot to the mean
    for (int iteration = 0; iteration < srad.iterations; ++iteration) {
      measure();
      launch(runtime, find_coefficients, pixel_grid(size), plane_of<float>(j), c, diffusions);
      launch(runtime, update, pixel_grid(size), plane_of<float>(j), c, plane_of<float>(next), diffusions);
      std::swap(j, next);
    }
  };
  return between_extract_and_compress(runtime, size, after_turns(srad, spare), {"iterate", iterate}, workspace);
}

}  // namespace

Implementations plain_srad() { return implement(plan_srad); }

}  // namespace amasia::cuda
