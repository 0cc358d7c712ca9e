// One resident grid runs all the iterations, with a grid-wide barrier between them in place of a launch. A thread owns
// a tall strip four columns wide, and rolls down it with three rows in registers and the next few prefetched. It
// recomputes the coefficients that it needs from its neighbours, and sums the next iteration's statistics as it writes,
// so a pixel is read once and written once. Large images are bound by memory, and small ones by the barrier.

#include <cooperative_groups.h>

#include <algorithm>

#include "core/kernels/srad_math.hpp"
#include "core/operations/srad.hpp"
#include "cuda/runtime/windows.cuh"
#include "cuda/srad/levels.hpp"

namespace amasia::cuda {
namespace {

constexpr int kStripCols = 4;
constexpr int kThreads = 512;

/// The strip's columns, one to the west and two to the east.
using Row = Array<float, 1 + kStripCols + 2>;
using Sums = Moments<float>;

struct Job {
  Plane<float> images[2];
  Strips strips;
  int top, bottom, left, right;  ///< the region, inclusive
  int iterations;
  float lambda;
  float2* block_sums;  ///< two generations, since a fast block writes the next while a slow one reads the last
};

/// What a pixel takes from its northern and western neighbours, c (neighbour - pixel), those neighbours lose.
struct Fluxes {
  Array<float, kStripCols> north;
  Array<float, kStripCols + 1> west;
};

__device__ Fluxes fluxes_of(const Row& north, const Row& centre, const Row& south, const Diffusion& diffusion) {
  Fluxes fluxes;
#pragma unroll
  for (int i = 0; i <= kStripCols; ++i) {
    const float value = centre[i + 1];
    const auto [numerator, denominator] =
        diffusion.coefficient(value, north[i + 1], south[i + 1], centre[i], centre[i + 2]);
    float reciprocal = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(denominator));
    const float c = __saturatef(numerator * reciprocal);
    if (i < kStripCols) fluxes.north[i] = c * (north[i + 1] - value);
    fluxes.west[i] = c * (centre[i] - value);
  }
  return fluxes;
}

__device__ void add_if_in_region(Sums& sums, const Job& job, int y, int x, const float* values, float pivot) {
  if (y < job.top || y > job.bottom) return;
#pragma unroll
  for (int i = 0; i < kStripCols; ++i) {
    if (x + i >= job.left && x + i <= job.right) sums.add(values[i] - pivot);
  }
}

template <int kBatch, bool kAligned>
__device__ Sums diffuse_strip(const Job& job, const Plane<float>& from, const Plane<float>& to, Pixel corner,
                              const Diffusion& diffusion) {
  const Window<float, 1, kStripCols, 2, kAligned> window(from.for_reading(), corner.x);
  const auto first = window.template load<3>(corner.y - 1);
  Fluxes own = fluxes_of(first[0], first[1], first[2], diffusion);
  Row here = first[1];
  Row below = first[2];

  Sums sums;
  const int end = min(corner.y + job.strips.rows, from.rows);
  for (int top = corner.y; top < end; top += kBatch) {
    if (top + kBatch < end) window.template prefetch<kBatch>(top + 2 + kBatch);
    const auto rows = window.template load<kBatch>(top + 2);
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const Fluxes southern = fluxes_of(here, below, rows[i], diffusion);
      Chunk<float, kStripCols> updated;
#pragma unroll
      for (int col = 0; col < kStripCols; ++col) {
        const float change = (own.north[col] - southern.north[col]) + (own.west[col] - own.west[col + 1]);
        updated.values[col] = fmaf(diffusion.step, change, here[col + 1]);
      }
      if (top + i < end) {
        store_pixels(to, top + i, corner.x, updated);
        add_if_in_region(sums, job, top + i, corner.x, updated.values, diffusion.mean);
      }
      own = southern;
      here = below;
      below = rows[i];
    }
  }
  return sums;
}

template <bool kAligned>
__device__ Sums sum_strip(const Job& job, Pixel corner, float pivot) {
  Sums sums;
  if (corner.x > job.right || corner.x + kStripCols <= job.left) return sums;
  const Window<float, 0, kStripCols, 0, kAligned, Border::undefined> window(job.images[0].for_reading(), corner.x);
  const int end = min(corner.y + job.strips.rows, job.bottom + 1);
#pragma unroll 8
  for (int y = max(corner.y, job.top); y < end; ++y) {
    add_if_in_region(sums, job, y, corner.x, window.template load<1>(y)[0].data(), pivot);
  }
  return sums;
}

/// Adds up `work(corner)` over this thread's strips. It has just one, unless a row has more strips than the grid
/// threads.
template <class Work>
__device__ Sums over_own_strips(const Job& job, const Work& work) {
  Sums sums;
  for (unsigned strip = thread_index(); strip < job.strips.count; strip += gridDim.x * kThreads) {
    const Pixel corner = job.strips.corner(strip);
    if (corner.x < job.images[0].cols) sums = sums + work(corner);
  }
  return sums;
}

// Every sum is a tree of fixed shape, so each run, and each block, gets the same bits.
__device__ Sums sum_warp(Sums own) {
#pragma unroll
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    own = own + Sums{__shfl_xor_sync(kAllLanes, own.sum, distance), __shfl_xor_sync(kAllLanes, own.squares, distance)};
  }
  return own;
}

__device__ Sums sum_list(const float2* list, unsigned count) {
  Sums sums;
  for (unsigned i = threadIdx.x % kWarp; i < count; i += kWarp) sums = sums + Sums{list[i].x, list[i].y};
  return sum_warp(sums);
}

/// A barrier must come between two calls.
__device__ Sums sum_block(Sums own) {
  __shared__ float2 warp_sums[kThreads / kWarp];
  own = sum_warp(own);
  if (threadIdx.x % kWarp == 0) warp_sums[threadIdx.x / kWarp] = {own.sum, own.squares};
  __syncthreads();
  return sum_list(warp_sums, kThreads / kWarp);
}

/// Also the barrier between iterations.
__device__ Sums sum_grid(Sums own, float2* block_sums) {
  own = sum_block(own);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = {own.sum, own.squares};
  cooperative_groups::this_grid().sync();
  return sum_list(block_sums, gridDim.x);
}

/// The mean of a sample of the region: a pivot that is near the true mean, and exact if the region is constant.
__device__ float sample_mean(const Job& job) {
  constexpr int kSide = 16;
  const int sample = static_cast<int>(threadIdx.x) % (kSide * kSide);
  const int y = job.top + (job.bottom - job.top + 1) * (sample / kSide) / kSide;
  const int x = job.left + (job.right - job.left + 1) * (sample % kSide) / kSide;
  const float first = job.images[0](job.top, job.left);
  const float mean = first + sum_block({job.images[0](y, x) - first, 0}).sum / kThreads;
  __syncthreads();
  return mean;
}

/// A batch of rows in flight takes the registers that a second block would need.
template <int kBatch, bool kAligned>
__global__ void __launch_bounds__(kThreads, kBatch == 1 ? 2 : 1) iterate(const __grid_constant__ Job job) {
  const float pixels = static_cast<float>(job.bottom - job.top + 1) * static_cast<float>(job.right - job.left + 1);
  float pivot = sample_mean(job);
  Sums sums = over_own_strips(job, [&](Pixel corner) { return sum_strip<kAligned>(job, corner, pivot); });
  for (int iteration = 0; iteration < job.iterations; ++iteration) {
    const int parity = iteration % 2;
    const Sums total = sum_grid(sums, job.block_sums + parity * gridDim.x);
    const Diffusion diffusion = Diffusion::from(total, pixels, pivot, job.lambda);
    sums = over_own_strips(job, [&](Pixel corner) {
      return diffuse_strip<kBatch, kAligned>(job, job.images[parity], job.images[1 - parity], corner, diffusion);
    });
    pivot = diffusion.mean;
  }
}

/// Rows in flight should just cover the memory's latency. More than that slows the memory down.
bool needs_long_batches(const DeviceInfo& device) {
  constexpr double kFastPerMultiprocessor = 30e9;  // bytes a second; an H100 has 25e9, and an H200 36e9
  int kilohertz = 0;
  int bits = 0;
  check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device.index), "describe a device");
  check(cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, device.index), "describe a device");
  return 2e3 * kilohertz * bits / 8 > kFastPerMultiprocessor * device.compute_units;
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, Size size) {
  const auto in_batches = needs_long_batches(runtime.info()) ? iterate<4, true> : iterate<2, true>;
  // Small images need the shortest path between barriers: many threads, with a row or two each.

  const bool is_small =
      rows_for_one_wave(size, kStripCols, resident_blocks(runtime, iterate<1, true>, kThreads) * kThreads) <= 2;
  const auto aligned = is_small ? iterate<1, true> : in_batches;
  const auto anywhere = iterate<1, false>;
  const unsigned resident =
      std::min(resident_blocks(runtime, aligned, kThreads), resident_blocks(runtime, anywhere, kThreads));
  const Strips strips = cut_into_strips(size, kStripCols, rows_for_one_wave(size, kStripCols, resident * kThreads));
  const Grid grid{std::min(resident, ceil_div(strips.count, kThreads)), kThreads};
  const OwnedSurface spare = runtime.allocate_image(size, sizeof(float));
  const Memory block_sums = runtime.allocate(2 * sizeof(float2) * grid.blocks);
  const Region region = region_of(srad, size);

  const auto run = [=, &runtime](const Operands& images) {
    const Job job{{plane_of<float>(images.output), plane_of<float>(spare.surface)},
                  strips,
                  static_cast<int>(region.first_row),
                  static_cast<int>(region.last_row),
                  static_cast<int>(region.first_col),
                  static_cast<int>(region.last_col),
                  srad.iterations,
                  static_cast<float>(srad.lambda),
                  static_cast<float2*>(block_sums.get())};
    cudaLaunchAttribute all_resident{};
    all_resident.id = cudaLaunchAttributeCooperative;
    all_resident.val.cooperative = 1;
    launch_with(all_resident, runtime, job.images[0].aligned ? aligned : anywhere, grid, job);
  };
  return between_extract_and_compress(runtime, srad, spare, {"iterate", run});
}

}  // namespace

Implementations tuned_srad() { return implement(plan_srad); }

}  // namespace amasia::cuda
