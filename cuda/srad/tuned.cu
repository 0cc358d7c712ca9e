// Small frames stay on the chip: see on_chip.cu. For the others, in one launch, a crew of blocks (see crews.cuh) runs
// all the iterations of a frame, with a barrier between them. A thread owns a strip four columns wide, and rolls down
// it with three rows in registers and the next few prefetched. It recomputes the coefficients that it needs from its
// neighbours, and sums the next iteration's statistics as it writes, so a pixel is read once and written once. Large
// frames are bound by memory. Frames that the L2 cache holds are bound by arithmetic, and a single one by the barrier.

#include <algorithm>

#include "core/kernels/srad_math.hpp"
#include "core/operations/srad.hpp"
#include "core/planning/srad_turns.hpp"
#include "cuda/runtime/crews.cuh"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/windows.cuh"
#include "cuda/srad/levels.hpp"
#include "cuda/srad/on_chip.hpp"
#include "cuda/srad/parts.cuh"

namespace amasia::cuda {
namespace {

constexpr int kStripCols = SRAD_STRIP_COLS;
constexpr int kThreads = 512;
/// Float sums over taller strips would lose precision.
constexpr int kTallestStrip = 512;
constexpr std::size_t kCachePercent = 70;
constexpr std::size_t kCrewsThatStream = 4;
constexpr std::size_t kPixelsThatHideBarriers = std::size_t{1} << 25;

using Row = Array<float, SRAD_ROW>;
using Sums = SradSums;

struct Job {
  Plane<float> output;
  Plane<float> spare;            ///< always aligned
  Strips strips;                 ///< of one frame
  int top, bottom, left, right;  ///< the region, inclusive
  int iterations;
  float lambda;
  bool streams;        ///< the cache does not hold a frame
  float2* block_sums;  ///< two generations, since a fast block writes the next while a slow one reads the last
};

struct Fluxes {
  Array<float, kStripCols> north;
  Array<float, kStripCols> sideways;
};

__device__ Fluxes fluxes_of(const Row& north, const Row& centre, const Row& south, const Diffusion& diffusion) {
  Fluxes fluxes;
  find_fluxes(north.data(), centre.data(), south.data(), diffusion, fluxes.north.data(), fluxes.sideways.data());
  return fluxes;
}

/// A strip's sums, column by column, so that a pixel needs no test of its own.
class StripSums {
 public:
  __device__ void add_row(const Job& job, int y, const float* values, float pivot) {
    if (y < job.top || y > job.bottom) return;
#pragma unroll
    for (int i = 0; i < kStripCols; ++i) columns_[i].add(values[i] - pivot);
  }

  /// Over the columns that lie in the region, for a strip that starts at `x`.
  [[nodiscard]] __device__ Sums total(const Job& job, int x) const {
    Sums sums;
#pragma unroll
    for (int i = 0; i < kStripCols; ++i) {
      if (x + i >= job.left && x + i <= job.right) sums = sums + columns_[i];
    }
    return sums;
  }

 private:
  Array<Sums, kStripCols> columns_;
};

/// All the lanes of a warp go through the same rows where store_pixels() needs that. So does the whole block when it
/// streams, since warps that drift apart scatter their accesses, which slows the memory by 7%. Threads outside the
/// frame store nothing.
template <int kBatch, bool kFromAligned, bool kToAligned>
__device__ Sums diffuse_strip(const Job& job, const Plane<float>& from, const Plane<float>& to, Pixel corner,
                              const Diffusion& diffusion) {
  const bool is_inside = from.contains(corner.y, corner.x);
  const bool streams = kBatch > 1 && job.streams;  // small images' kernel is shorter without it
  const bool is_free = kToAligned && !streams;
  if (is_free && !is_inside) return {};
  const Window<float, 1, kStripCols, 2, kFromAligned> window(from.for_reading(), is_inside ? corner.x : 0);
  const auto first = window.template load<3>(corner.y - 1);
  Fluxes own = fluxes_of(first[0], first[1], first[2], diffusion);
  Row here = first[1];
  Row below = first[2];

  StripSums sums;
  const int end = is_inside ? min(corner.y + job.strips.rows, from.rows) : 0;
  for (int top = corner.y; top < (is_free ? end : corner.y + job.strips.rows); top += kBatch) {
    if (streams) {
      __syncthreads();
      if (top + kBatch < end) window.template prefetch<kBatch>(top + 2 + kBatch);
    }
    const auto rows = window.template load<kBatch>(top + 2);
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const Fluxes southern = fluxes_of(here, below, rows[i], diffusion);
      Chunk<float, kStripCols> updated;
#pragma unroll
      for (int col = 0; col < kStripCols; ++col) {
        const float change = (own.north[col] - southern.north[col]) + own.sideways[col];
        updated.values[col] = fmaf(diffusion.step, change, here[col + 1]);
      }
      store_pixels<kToAligned>(to, top + i, corner.x, updated, top + i < end);
      if (top + i < end) sums.add_row(job, top + i, updated.values, diffusion.mean);
      own = southern;
      here = below;
      below = rows[i];
    }
  }
  return sums.total(job, corner.x);
}

template <bool kAligned>
__device__ Sums sum_strip(const Job& job, const Plane<float>& j, Pixel corner, float pivot) {
  if (corner.x > job.right || corner.x + kStripCols <= job.left) return {};
  StripSums sums;
  const Window<float, 0, kStripCols, 0, kAligned, Border::undefined> window(j.for_reading(), corner.x);
  const int end = min(corner.y + job.strips.rows, job.bottom + 1);
  constexpr int kAtOnce = 4;
  for (int top = max(corner.y, job.top); top < end; top += kAtOnce) {
    const auto rows = window.template load<kAtOnce>(top);
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      if (top + i < end) sums.add_row(job, top + i, rows[i].data(), pivot);
    }
  }
  return sums.total(job, corner.x);
}

/// Adds up `work(corner)` over this thread's strips, of which it usually has one. Some may lie outside the frame.
template <class Work>
__device__ Sums over_own_strips(const Crews& crews, const Job& job, const Work& work) {
  Sums sums;
  const unsigned end = round_up(job.strips.count, job.streams ? kThreads : kWarp);
  for (unsigned strip = crews.own_thread(); strip < end; strip += crews.threads()) {
    sums = sums + work(corner_of(job.strips, strip));
  }
  return sums;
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

/// Also the barrier between iterations. `generation` has room for every block of the grid.
__device__ Sums sum_crew(const Crews& crews, Sums own, float2* generation) {
  own = sum_block(own);
  if (threadIdx.x == 0) generation[blockIdx.x] = {own.sum, own.squares};
  crews.wait();
  return sum_list(generation + crews.own() * crews.size.value, crews.size.value);
}

/// The mean of a sample of the region: a pivot that is near the true mean, and exact if the region is constant.
__device__ float sample_mean(const Job& job, const Plane<float>& j) {
  constexpr int kSide = 16;
  const int sample = static_cast<int>(threadIdx.x) % (kSide * kSide);
  const int y = job.top + (job.bottom - job.top + 1) * (sample / kSide) / kSide;
  const int x = job.left + (job.right - job.left + 1) * (sample % kSide) / kSide;
  const float first = j(job.top, job.left);
  const float mean = first + sum_block({j(y, x) - first, 0}).sum / kThreads;
  __syncthreads();
  return mean;
}

/// A batch of rows in flight takes the registers that a second block would need.
template <int kBatch, bool kAligned>
__global__ void __launch_bounds__(kThreads, 512 / kThreads) iterate(Crews crews, const __grid_constant__ Job job) {
  const float pixels = static_cast<float>(job.bottom - job.top + 1) * static_cast<float>(job.right - job.left + 1);
  unsigned generation = 0;
  for (unsigned frame = crews.own(); frame < crews.frames; frame += crews.count) {
    float pivot = sample_mean(job, job.output.frame(frame));
    Sums sums = over_own_strips(
        crews, job, [&](Pixel corner) { return sum_strip<kAligned>(job, job.output.frame(frame), corner, pivot); });
    for (int iteration = 0; iteration < job.iterations; ++iteration, generation ^= 1) {
      const Sums total = sum_crew(crews, sums, job.block_sums + generation * gridDim.x);
      const Diffusion diffusion = diffusion_from(total, pixels, pivot, job.lambda);
      const bool is_in_output = iteration % 2 == 0;
      const Plane<float> from = (is_in_output ? job.output : job.spare).frame(frame);
      const Plane<float> to = (is_in_output ? job.spare : job.output).frame(frame);
      sums = over_own_strips(crews, job, [&](Pixel corner) {
        return kAligned || is_in_output ? diffuse_strip<kBatch, kAligned, true>(job, from, to, corner, diffusion)
                                        : diffuse_strip<kBatch, true, false>(job, from, to, corner, diffusion);
      });
      pivot = diffusion.mean;
    }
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

template <int kBatch>
Pipeline in_batches_of(Runtime& runtime, const Srad& srad, BatchSize size, std::size_t frames_in_cache,
                       Workspace& workspace) {
  const auto aligned = iterate<kBatch, true>;
  const auto anywhere = iterate<kBatch, false>;
  const unsigned resident =
      std::min(resident_blocks(runtime, aligned, kThreads), resident_blocks(runtime, anywhere, kThreads));
  const auto strips_for = [&](std::size_t blocks) {
    return quickest_strips(size.frame, {kStripCols, 1, kTallestStrip}, blocks * kThreads);
  };
  // Where no frame stays in the cache, several crews keep the memory busy during each other's barriers.
  const bool streams = frames_in_cache == 0;
  const std::size_t at_once =
      streams ? std::min(kCrewsThatStream, kPixelsThatHideBarriers / size.frame.pixels()) : frames_in_cache;
  const CrewPlan crews(workspace, size.frames, resident, at_once, ceil_div(strips_for(resident).count, kThreads),
                       workspace.call().size_with(size.frame).frames);
  workspace.call().runs_at_once(crews.count());
  const Strips strips = strips_for(crews.size());
  const ImagePiece spare = workspace.scratch_image<float>(size);
  const auto block_sums = workspace.scratch<float2>(2 * crews.size() * crews.count());
  const Region region = region_of(srad, size.frame);

  const auto run = [=, &runtime](const Operands& images) {
    const Job job{plane_of<float>(images.output()),
                  plane_of<float>(spare.surface()),
                  strips,
                  static_cast<int>(region.first_row),
                  static_cast<int>(region.last_row),
                  static_cast<int>(region.first_col),
                  static_cast<int>(region.last_col),
                  srad.iterations,
                  static_cast<float>(srad.lambda),
                  streams,
                  block_sums.get()};
    crews.launch(runtime, job.output.aligned ? aligned : anywhere, kThreads, job);
  };
  return runtime.described(
      between_extract_and_compress(runtime, size, after_turns(srad, spare), {"iterate", run}, workspace),
      "in_flight=" + std::to_string(kBatch));
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  if (auto on_chip = srad_on_chip(runtime, srad, size, workspace)) return *std::move(on_chip);
  const std::size_t frames_in_cache =
      runtime.info().cache_bytes * kCachePercent / 100 / (2 * sizeof(float) * size.frame.pixels());
  // Small images need the shortest path between barriers: many threads, with a row or two each.
  const bool is_small = rows_for_one_wave(workspace.call().size_with(size.frame), kStripCols,
                                          resident_blocks(runtime, iterate<1, true>, kThreads) * kThreads) <= 2;
  if (is_small) return in_batches_of<1>(runtime, srad, size, frames_in_cache, workspace);
  const bool are_long = frames_in_cache > 0 || needs_long_batches(runtime.info());
  return (are_long ? in_batches_of<4> : in_batches_of<2>)(runtime, srad, size, frames_in_cache, workspace);
}

}  // namespace

Implementations tuned_srad() { return implement(plan_srad); }

}  // namespace amasia::cuda
