// One launch. A crew of blocks (see crews.cuh) counts a frame in shared memory, where each lane has its own copy of the
// bins in its own bank, so that no image, not even a constant one, makes the atomics collide. Each block then builds
// the table for itself, and maps the frame backwards, to start on what the L2 cache still holds. Bound by memory.
// Small frames would not pay for those bins, and get a warp each.

#include <cub/block/block_scan.cuh>

#include "amasia/histeq.hpp"
#include "cuda/histeq/counts.hpp"
#include "cuda/histeq/words.hpp"
#include "cuda/runtime/chunks.cuh"
#include "cuda/runtime/crews.cuh"
#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 512;
constexpr int kBlocks = 2;  // on a multiprocessor
constexpr int kInFlight = 4;
constexpr int kPixels = 16;
/// For the frames in hand. Their outputs pass through the cache too.
constexpr std::size_t kCachePercent = 35;

using Place = RunChunk<kPixels>;
using Pixels = Place::Words<std::uint8_t>;
using Bins = std::uint32_t[kLevels][kWarp];

/// A crew's counts of one frame. All 0 between frames.
struct Totals {
  std::uint32_t counts[kLevels];
  std::uint32_t readers;  ///< the blocks that have built their tables
};

/// Calls `visit(number, load(number))` for this thread's share of the numbers up to `count`, from the last if
/// kBackwards.
template <int kAtOnce, bool kBackwards, class Load, class Visit>
__device__ void for_own_numbers(const Crews& crews, unsigned count, const Load& load, const Visit& visit) {
  const unsigned end = round_up(count, kWarp);
  for (unsigned first = crews.own_thread(); first < end; first += kAtOnce * crews.threads()) {
    const auto number = [&](int i) {
      const unsigned forwards = first + i * crews.threads();
      return kBackwards ? (end - 1 - forwards) ^ (kWarp - 1) : forwards;
    };
    Array<Pixels, kAtOnce> pixels;
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      if (number(i) < count) pixels[i] = load(number(i));
    }
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      if (number(i) < count) visit(number(i), pixels[i]);
    }
  }
}

/// Calls `visit(place, pixels)` for this thread's chunks of a frame.
template <bool kOneRun, bool kBackwards, class Guide, class Visit>
__device__ void for_own_chunks(const Crews& crews, const Runs& runs, const Plane<const std::uint8_t>& in,
                               const Guide& guide, const Visit& visit) {
  const auto place = [&](unsigned number) { return Place(runs, number, guide); };
  if constexpr (kOneRun) {
    // Only the first chunk and the last can be partial, so the others need no checks at all.
    const unsigned head = (kPixels - misalignment(guide.data, kPixels)) % kPixels;
    const unsigned whole = (runs.length - head) / kPixels;
    const auto* middle = reinterpret_cast<const Pixels*>(in.data + head);
    for_own_numbers<kInFlight, kBackwards>(
        crews, whole, [&](unsigned number) { return middle[number]; },
        [&](unsigned number, const Pixels& pixels) { visit(Place(head + number * kPixels), pixels); });
    const unsigned has_head = head == 0 ? 0 : 1;
    if (crews.own_thread() > has_head) return;
    const Place end = place(crews.own_thread() == 0 ? has_head + whole : 0);
    if (!end.is_empty()) visit(end, end.load(in));
  } else {
    for_own_numbers<2, kBackwards>(
        crews, runs.chunks, [&](unsigned number) { return place(number).load(in); },
        [&](unsigned number, const Pixels& pixels) {
          if (!place(number).is_empty()) visit(place(number), pixels);
        });
  }
}

__device__ unsigned level_at(const Pixels& pixels, int i) { return byte_of(pixels.values[i / 4], i % 4); }

__device__ void clear(Bins& bins) {
  for (unsigned level = threadIdx.x / kWarp; level < kLevels; level += kThreads / kWarp)
    bins[level][threadIdx.x % kWarp] = 0;
  __syncthreads();
}

/// Adds this thread's chunks of a frame to bins that are `kStride` apart.
template <bool kOneRun, int kStride>
__device__ void count_chunks(const Crews& crews, const Runs& runs, const Plane<const std::uint8_t>& in,
                             std::uint32_t* bins) {
  for_own_chunks<kOneRun, false>(crews, runs, in, in, [&](const Place& place, Pixels pixels) {
    if (!place.is_whole()) {
      // What lies outside the run is counted as level 0, and taken off again.
#pragma unroll
      for (int i = 0; i < kPixels / 4; ++i)
        pixels.values[i] &= bytes_from(place.begin() - 4 * i) & ~bytes_from(place.end() - 4 * i);
      atomicSub(bins, kPixels - (place.end() - place.begin()));
    }
#pragma unroll
    for (int i = 0; i < kPixels; ++i) atomicAdd(bins + level_at(pixels, i) * kStride, 1);
  });
  __syncthreads();
}

template <bool kOneRun>
__device__ void map_chunks(const Crews& crews, const Runs& runs, const Plane<const std::uint8_t>& in,
                           const Plane<std::uint8_t>& out, const std::uint8_t* table) {
  for_own_chunks<kOneRun, true>(crews, runs, in, out, [&](const Place& place, const Pixels& pixels) {
    place.store(out, Place::pack<std::uint8_t>([&](int i) { return table[level_at(pixels, i)]; }));
  });
}

/// Adds the block's share of a frame to `counts`, and leaves the bins cleared.
template <bool kOneRun>
__device__ void count_frame(const Crews& crews, const Runs& runs, const Plane<const std::uint8_t>& in, Bins& bins,
                            std::uint32_t* counts) {
  const unsigned lane = threadIdx.x % kWarp;
  count_chunks<kOneRun, kWarp>(crews, runs, in, &bins[0][lane]);
  if (threadIdx.x >= kLevels) return;
  std::uint32_t total = 0;
#pragma unroll
  for (unsigned i = 0; i < kWarp / 4; ++i) {
    uint4& four = reinterpret_cast<uint4*>(bins[threadIdx.x])[i ^ lane % (kWarp / 4)];
    total += four.x + four.y + four.z + four.w;
    four = {};
  }
  if (total != 0) atomicAdd(&counts[threadIdx.x], total);
}

__device__ void build_table(const Totals& totals, std::uint32_t pixels, std::uint8_t* table) {
  using Scan = cub::BlockScan<std::uint32_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan;
  __shared__ std::uint32_t lowest;
  const bool has_level = threadIdx.x < kLevels;
  const std::uint32_t count = has_level ? __ldcg(&totals.counts[threadIdx.x]) : 0;
  std::uint32_t up_to = 0;
  Scan(scan).InclusiveSum(count, up_to);
  if (count != 0 && up_to == count) lowest = count;
  __syncthreads();
  if (has_level) table[threadIdx.x] = equalized(threadIdx.x, up_to, lowest, pixels);
  __syncthreads();
}

/// One warp does this once its block has read the totals, while the others get on with the mapping.
__device__ void clear_if_last(const Crews& crews, Totals& totals) {
  const unsigned others = crews.size.value - 1;
  const bool is_last = threadIdx.x == 0 && (others == 0 || atomicInc(&totals.readers, others) == others);
  if (__any_sync(kAllLanes, static_cast<int>(is_last)) == 0) return;
  for (unsigned level = threadIdx.x; level < kLevels; level += kWarp) totals.counts[level] = 0;
}

/// Each crew has two Totals, since a fast block counts the next frame while a slow one reads the last.
template <bool kOneRun>
__global__ void __launch_bounds__(kThreads, kBlocks)
    equalize(Crews crews, Plane<const std::uint8_t> inputs, Runs to_count, Plane<std::uint8_t> outputs, Runs to_map,
             Totals* all_totals) {
  __shared__ alignas(16) Bins bins;
  __shared__ std::uint8_t table[kLevels];
  clear(bins);
  for (unsigned frame = crews.own(), parity = 0; frame < crews.frames; frame += crews.count, parity ^= 1) {
    const auto in = inputs.frame(frame);
    const auto out = outputs.frame(frame);
    Totals& totals = all_totals[2 * crews.own() + parity];
    count_frame<kOneRun>(crews, to_count, in, bins, totals.counts);
    crews.wait();
    build_table(totals, static_cast<std::uint32_t>(in.rows) * in.cols, table);
    if (threadIdx.x < kWarp) clear_if_last(crews, totals);
    map_chunks<kOneRun>(crews, to_map, in, out, table);
  }
}

struct OneWarp {
  static constexpr int GROUP = kWarp;
#include "core/groups/small_table.h"
};

/// A warp for each frame, with one set of bins.
template <bool kOneRun>
__global__ void __launch_bounds__(kWarp, kResidentThreads / 2 / kWarp)
    equalize_small(Plane<const std::uint8_t> inputs, Runs to_count, Plane<std::uint8_t> outputs, Runs to_map,
                   Crews crews) {
  __shared__ alignas(16) std::uint32_t counts[kLevels + 1];
  __shared__ alignas(16) std::uint8_t table[kLevels];
  for (unsigned level = threadIdx.x; level < kLevels; level += kWarp) counts[level] = 0;
  __syncthreads();
  for (unsigned frame = blockIdx.x; frame < crews.frames; frame += gridDim.x) {
    const auto in = inputs.frame(frame);
    count_chunks<kOneRun, 1>(crews, to_count, in, counts);
    OneWarp::build_small_table(counts, static_cast<unsigned>(in.rows * in.cols), table, nullptr);
    __syncthreads();
    map_chunks<kOneRun>(crews, to_map, in, outputs.frame(frame), table);
  }
}

template <bool kOneRun>
__global__ void __launch_bounds__(kWarp, kResidentThreads / 2 / kWarp)
    count_small(Plane<const std::uint8_t> inputs, Runs runs, Plane<std::uint32_t> outputs, Crews crews) {
  __shared__ std::uint32_t counts[kLevels];
  for (unsigned frame = blockIdx.x; frame < crews.frames; frame += gridDim.x) {
#pragma unroll
    for (unsigned first = 0; first < kLevels; first += kWarp) counts[first + threadIdx.x] = 0;
    __syncthreads();
    count_chunks<kOneRun, 1>(crews, runs, inputs.frame(frame), counts);
#pragma unroll
    for (unsigned first = 0; first < kLevels; first += kWarp)
      outputs.frame(frame).data[first + threadIdx.x] = counts[first + threadIdx.x];
  }
}

template <bool kOneRun>
__global__ void __launch_bounds__(kThreads, kBlocks)
    count_levels(Crews crews, Plane<const std::uint8_t> inputs, Runs runs, Plane<std::uint32_t> counts) {
  __shared__ alignas(16) Bins bins;
  clear(bins);
  for (unsigned frame = crews.own(); frame < crews.frames; frame += crews.count) {
    count_frame<kOneRun>(crews, runs, inputs.frame(frame), bins, counts.frame(frame).data);
    __syncthreads();
  }
}

std::size_t useful_blocks(Size frame) { return ceil_div(frame.pixels(), std::size_t{kThreads} * kPixels); }

/// Whether each frame is one run of several chunks, and lies as far from a chunk's boundary in both batches.
bool is_one_run(const Surface& first, const Surface& second) {
  const auto start = [](const Surface& batch) { return reinterpret_cast<std::uintptr_t>(batch.memory) + batch.offset; };
  return first.pitch == first.row_bytes() && second.pitch == second.row_bytes() && first.size.pixels() >= kPixels &&
         ((start(first) ^ start(second)) | (first.frame_pitch ^ second.frame_pitch)) % kPixels == 0;
}

template <class Kernel>
Crews single_warps(const Runtime& runtime, Kernel kernel, BatchSize size) {
  const auto frames = static_cast<unsigned>(size.frames);
  return {divisor_of(1), std::min(frames, resident_blocks(runtime, kernel, kWarp)), frames, nullptr};
}

Pipeline count_small_frames(Runtime& runtime, BatchSize size) {
  const auto run = [&runtime, crews = single_warps(runtime, count_small<true>, size)](const Operands& images) {
    const auto in = plane_of<const std::uint8_t>(images.input());
    launch(runtime, is_one_run(images.input(), images.input()) ? count_small<true> : count_small<false>,
           {crews.count, kWarp}, in, cut_into_chunks(images.input(), images.input(), kPixels, in.aligned),
           plane_of<std::uint32_t>(images.output()), crews);
  };
  return runtime.described({{"histogram", run}}, "a warp for each frame");
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize size, Workspace& workspace) {
  if (are_small_for_histeq(size)) return count_small_frames(runtime, size);
  const unsigned resident = std::min(resident_blocks(runtime, count_levels<true>, kThreads),
                                     resident_blocks(runtime, count_levels<false>, kThreads));
  const CrewPlan crews(workspace, size.frames, resident, size.frames, useful_blocks(size.frame));
  return {{"histogram", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const std::uint8_t>(images.input());
             clear_counts(runtime, images.output());
             crews.launch(runtime,
                          is_one_run(images.input(), images.input()) ? count_levels<true> : count_levels<false>,
                          kThreads, in, cut_into_chunks(images.input(), images.input(), kPixels, in.aligned),
                          plane_of<std::uint32_t>(images.output()));
           }}};
}

Pipeline equalize_small_frames(Runtime& runtime, BatchSize size) {
  const auto run = [&runtime, crews = single_warps(runtime, equalize_small<true>, size)](const Operands& images) {
    const auto in = plane_of<const std::uint8_t>(images.input());
    const auto out = plane_of<std::uint8_t>(images.output());
    launch(runtime, is_one_run(images.input(), images.output()) ? equalize_small<true> : equalize_small<false>,
           {crews.count, kWarp}, in, cut_into_chunks(images.input(), images.input(), kPixels, in.aligned), out,
           cut_into_chunks(images.input(), images.output(), kPixels, out.aligned), crews);
  };
  return runtime.described({{"histeq", run}}, "a warp for each frame");
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, BatchSize size, Workspace& workspace) {
  if (are_small_for_histeq(size)) return equalize_small_frames(runtime, size);
  const unsigned resident =
      std::min(resident_blocks(runtime, equalize<true>, kThreads), resident_blocks(runtime, equalize<false>, kThreads));
  const CrewPlan crews(workspace, size.frames, resident,
                       runtime.info().cache_bytes * kCachePercent / 100 / size.frame.pixels(),
                       useful_blocks(size.frame));
  const auto totals = workspace.zeros<Totals>(2 * crews.count());
  return {{"histeq", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const std::uint8_t>(images.input());
             const auto out = plane_of<std::uint8_t>(images.output());
             crews.launch(runtime, is_one_run(images.input(), images.output()) ? equalize<true> : equalize<false>,
                          kThreads, in, cut_into_chunks(images.input(), images.input(), kPixels, in.aligned), out,
                          cut_into_chunks(images.input(), images.output(), kPixels, out.aligned), totals.get());
           }}};
}

}  // namespace

Implementations tuned_histeq() { return implement(plan_histeq, plan_histogram, tuned_word_histogram); }

}  // namespace amasia::cuda
