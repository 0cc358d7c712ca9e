// Two resident grids. The first counts in shared memory, where each lane has its own copy of the bins in its own bank,
// so that no image, not even a constant one, makes the atomics collide. Each block of the second builds the table for
// itself and maps the image backwards, to start on what the L2 cache still holds. Both are bound by memory.

#include <algorithm>
#include <cub/block/block_scan.cuh>

#include "amasia/histeq.hpp"
#include "core/kernels/histeq_math.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kStripCols = 16;
constexpr int kStripRows = 4;
constexpr int kCountThreads = 1024;

template <bool kAligned>
using Pixels = Window<std::uint8_t, 0, 4, 0, kAligned, Border::undefined>;

/// All 0 between runs.
struct Totals {
  std::uint32_t counts[kLevels];
  std::uint32_t readers;  ///< the blocks that have finished mapping
};

__device__ unsigned byte_of(std::uint32_t word, int index) { return __byte_perm(word, 0, 0x4440 + index); }

/// For the strips that cross the image's right or bottom edge.
__device__ void count_partial_strip(const Plane<const std::uint8_t>& in, int top, int x, std::uint32_t* own_bins) {
  for (int col = x; col < min(x + kStripCols, in.cols); ++col) {
    Array<unsigned, kStripRows> levels;
#pragma unroll
    for (int i = 0; i < kStripRows; ++i) levels[i] = in.nearest_row(top + i)[col];
#pragma unroll
    for (int i = 0; i < kStripRows; ++i) atomicAdd(&own_bins[levels[i] * kWarp], top + i < in.rows ? 1 : 0);
  }
}

template <bool kAligned>
__global__ void __launch_bounds__(kCountThreads)
    count_levels(Plane<const std::uint8_t> in, Strips strips, std::uint32_t* counts) {
  __shared__ std::uint32_t bins[kLevels][kWarp];
  const unsigned lane = threadIdx.x % kWarp;
  let_next_kernel_start();
  for (unsigned level = threadIdx.x / kWarp; level < kLevels; level += kCountThreads / kWarp) bins[level][lane] = 0;
  __syncthreads();

  for (unsigned strip = thread_index(); strip < strips.count; strip += gridDim.x * kCountThreads) {
    const auto [top, x] = strips.corner(strip);
    if (x + kStripCols <= in.cols && top + kStripRows <= in.rows) {
      const auto rows = Pixels<kAligned>(in, x).template load<kStripRows>(top);
#pragma unroll
      for (int i = 0; i < kStripRows * kStripCols; ++i)
        atomicAdd(&bins[byte_of(rows[i / 16][i / 4 % 4], i % 4)][lane], 1);
    } else {
      count_partial_strip(in, top, x, &bins[0][lane]);
    }
  }
  __syncthreads();

  if (threadIdx.x >= kLevels) return;
  std::uint32_t total = 0;
#pragma unroll
  for (unsigned i = 0; i < kWarp; ++i) total += bins[threadIdx.x][i ^ lane];
  if (total != 0) atomicAdd(&counts[threadIdx.x], total);
}

/// A block has one thread for each level.
__device__ void build_table(Totals* totals, std::uint32_t pixels, std::uint8_t* table) {
  using Scan = cub::BlockScan<std::uint32_t, kLevels, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan;
  __shared__ std::uint32_t lowest;
  const std::uint32_t count = __ldcg(&totals->counts[threadIdx.x]);
  std::uint32_t up_to = 0;
  Scan(scan).InclusiveSum(count, up_to);
  if (count != 0 && up_to == count) lowest = count;
  __syncthreads();
  table[threadIdx.x] = equalized(threadIdx.x, up_to, lowest, pixels);
  __syncthreads();
}

/// The last block to finish clears the totals for the next run.
__device__ void clear_if_last(Totals* totals) {
  const bool is_last = threadIdx.x == 0 && atomicInc(&totals->readers, gridDim.x - 1) == gridDim.x - 1;
  if (__syncthreads_or(static_cast<int>(is_last)) != 0) totals->counts[threadIdx.x] = 0;
}

template <bool kAligned>
__global__ void __launch_bounds__(kLevels)
    map_levels(Plane<const std::uint8_t> in, Strips strips, Totals* totals, Plane<std::uint8_t> out) {
  __shared__ std::uint8_t table[kLevels];
  wait_for_previous_kernel();
  build_table(totals, static_cast<std::uint32_t>(in.rows) * in.cols, table);

  const unsigned chunks = ceil_div(strips.count, kLevels);
  for (unsigned chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x) {
    const auto [top, x] = strips.corner((chunks - 1 - chunk) * kLevels + threadIdx.x);
    if (!in.contains(top, x)) continue;
    const auto rows = Pixels<kAligned>(in, x).template load<kStripRows>(top);
#pragma unroll
    for (int i = 0; i < kStripRows; ++i) {
      Chunk<std::uint32_t, 4> mapped;
#pragma unroll
      for (int word = 0; word < 4; ++word) {
        const auto entry = [&](int byte) { return table[byte_of(rows[i][word], byte)]; };
        mapped.values[word] = pack_bytes(entry(0), entry(1), entry(2), entry(3));
      }
      if (top + i < in.rows) store_pixels(out, top + i, x, mapped);
    }
  }
  clear_if_last(totals);
}

void add_counts(const Runtime& runtime, const Surface& input, std::uint32_t* counts) {
  const auto in = plane_of<const std::uint8_t>(input);
  const Strips strips = cut_into_strips(input.size, kStripCols, kStripRows);
  const unsigned blocks = std::min<unsigned>(ceil_div(strips.count, kCountThreads), runtime.info().compute_units);
  launch(runtime, in.aligned ? count_levels<true> : count_levels<false>, {blocks, kCountThreads}, in, strips, counts);
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, Size /*size*/) {
  return {{"histogram", [&runtime](const Operands& images) {
             std::uint32_t* counts = view_of<std::uint32_t>(images.output).data;
             runtime.fill(counts, 0, kLevels * sizeof(std::uint32_t));
             add_counts(runtime, images.input, counts);
           }}};
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, Size size) {
  const auto totals = runtime.allocate_array<Totals>(1);
  runtime.fill(totals.get(), 0, sizeof(Totals));
  const Strips strips = cut_into_strips(size, kStripCols, kStripRows);
  const Grid grid{
      std::min<unsigned>(ceil_div(strips.count, kLevels), resident_blocks(runtime, map_levels<true>, kLevels)),
      kLevels};
  const bool overlap = can_overlap(runtime, map_levels<true>);

  const auto count = [=, &runtime](const Operands& images) { add_counts(runtime, images.input, totals->counts); };
  const auto map = [=, &runtime](const Operands& images) {
    const auto in = plane_of<const std::uint8_t>(images.input);
    launch_early(overlap, runtime, in.aligned ? map_levels<true> : map_levels<false>, grid, in, strips, totals.get(),
                 plane_of<std::uint8_t>(images.output));
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace

Implementations tuned_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::cuda
