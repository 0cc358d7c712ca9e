// One launch. A crew of blocks (see crews.cuh) counts a frame in shared memory, where each lane has its own copy of the
// bins in its own bank, so that no image, not even a constant one, makes the atomics collide. Each block then builds
// the table for itself, and maps the frame backwards, to start on what the L2 cache still holds. Bound by memory.

#include <cub/block/block_scan.cuh>

#include "amasia/histeq.hpp"
#include "cuda/histeq/counts.hpp"
#include "cuda/runtime/chunks.cuh"
#include "cuda/runtime/crews.cuh"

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
template <bool kBackwards, class Guide, class Visit>
__device__ void for_own_chunks(const Crews& crews, const Runs& runs, const Plane<const std::uint8_t>& in,
                               const Guide& guide, const Visit& visit) {
  // Between its first chunk and its last, one run that is aligned like the guide needs no checks at all.
  const int early = static_cast<int>(misalignment(guide.data, kPixels));
  const bool has_plain_middle =
      runs.chunks == runs.chunks_in_run.value && runs.chunks > 2 && misalignment(in.data, kPixels) == early;
  const unsigned last_whole = static_cast<unsigned>((std::size_t{runs.length} + early) / kPixels) - 1;
  if (has_plain_middle) {
    const auto start = [&](unsigned number) { return std::int64_t{number} * kPixels - early; };
    const auto is_whole = [&](unsigned number) { return number > 0; };
    for_own_numbers<kInFlight, kBackwards>(
        crews, last_whole + 1,
        [&](unsigned number) {
          return is_whole(number) ? *reinterpret_cast<const Pixels*>(in.data + start(number)) : Pixels{};
        },
        [&](unsigned number, const Pixels& pixels) {
          if (is_whole(number)) visit(Place(start(number)), pixels);
        });
  }
  const auto place = [&](unsigned number) {
    return Place(runs, has_plain_middle ? number * (last_whole + 1) : number, guide);
  };
  for_own_numbers<2, kBackwards>(
      crews, has_plain_middle ? 2 : runs.chunks, [&](unsigned number) { return place(number).load(in); },
      [&](unsigned number, const Pixels& pixels) {
        if (!place(number).is_empty()) visit(place(number), pixels);
      });
}

__device__ void clear(Bins& bins) {
  for (unsigned level = threadIdx.x / kWarp; level < kLevels; level += kThreads / kWarp)
    bins[level][threadIdx.x % kWarp] = 0;
  __syncthreads();
}

/// Adds the block's share of a frame to `counts`, and leaves the bins cleared.
__device__ void count_frame(const Crews& crews, const Runs& runs, const Plane<const std::uint8_t>& in, Bins& bins,
                            std::uint32_t* counts) {
  const unsigned lane = threadIdx.x % kWarp;
  for_own_chunks<false>(crews, runs, in, in, [&](const Place& place, Pixels pixels) {
    if (!place.is_whole()) {
      // What lies outside the run is counted as level 0, and taken off again.
#pragma unroll
      for (int i = 0; i < kPixels / 4; ++i)
        pixels.values[i] &= bytes_from(place.begin() - 4 * i) & ~bytes_from(place.end() - 4 * i);
      atomicSub(&bins[0][lane], kPixels - (place.end() - place.begin()));
    }
#pragma unroll
    for (int i = 0; i < kPixels; ++i) atomicAdd(&bins[Place::pixel<std::uint8_t>(pixels, i)][lane], 1);
  });
  __syncthreads();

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

/// The last block to read the totals clears them.
__device__ void build_table(const Crews& crews, Totals& totals, std::uint32_t pixels, std::uint8_t* table) {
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
  const unsigned others = crews.size.value - 1;
  const bool is_last = threadIdx.x == kThreads - 1 && (others == 0 || atomicInc(&totals.readers, others) == others);
  if (__syncthreads_or(static_cast<int>(is_last)) != 0 && has_level) totals.counts[threadIdx.x] = 0;
}

/// Each crew has two Totals, since a fast block counts the next frame while a slow one reads the last.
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
    count_frame(crews, to_count, in, bins, totals.counts);
    crews.wait();
    build_table(crews, totals, static_cast<std::uint32_t>(in.rows) * in.cols, table);
    for_own_chunks<true>(crews, to_map, in, out, [&](const Place& place, const Pixels& pixels) {
      place.store(out, Place::pack<std::uint8_t>([&](int i) { return table[Place::pixel<std::uint8_t>(pixels, i)]; }));
    });
  }
}

__global__ void __launch_bounds__(kThreads, kBlocks)
    count_levels(Crews crews, Plane<const std::uint8_t> inputs, Runs runs, Plane<std::uint32_t> counts) {
  __shared__ alignas(16) Bins bins;
  clear(bins);
  for (unsigned frame = crews.own(); frame < crews.frames; frame += crews.count) {
    count_frame(crews, runs, inputs.frame(frame), bins, counts.frame(frame).data);
    __syncthreads();
  }
}

std::size_t useful_blocks(Size frame) { return ceil_div(frame.pixels(), std::size_t{kThreads} * kPixels); }

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize size) {
  const CrewPlan crews(runtime, size.frames, resident_blocks(runtime, count_levels, kThreads), size.frames,
                       useful_blocks(size.frame));
  return {{"histogram", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const std::uint8_t>(images.input);
             clear_counts(runtime, images.output);
             crews.launch(runtime, count_levels, kThreads, in,
                          cut_into_chunks(images.input, images.input, kPixels, in.aligned),
                          plane_of<std::uint32_t>(images.output));
           }}};
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, BatchSize size) {
  const CrewPlan crews(runtime, size.frames, resident_blocks(runtime, equalize, kThreads),
                       runtime.info().cache_bytes * kCachePercent / 100 / size.frame.pixels(),
                       useful_blocks(size.frame));
  const auto totals = runtime.allocate_array<Totals>(2 * crews.count());
  runtime.fill(totals.get(), 0, 2 * crews.count() * sizeof(Totals));
  return {{"histeq", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const std::uint8_t>(images.input);
             const auto out = plane_of<std::uint8_t>(images.output);
             crews.launch(runtime, equalize, kThreads, in,
                          cut_into_chunks(images.input, images.input, kPixels, in.aligned), out,
                          cut_into_chunks(images.input, images.output, kPixels, out.aligned), totals.get());
           }}};
}

}  // namespace

Implementations tuned_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::cuda
