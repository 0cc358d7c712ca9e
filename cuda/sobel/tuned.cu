// A thread owns 16 columns of a few rows. It issues all its 16-byte loads at once, then filters in registers, two
// pixels to an instruction. That leaves the kernel bound by memory.

#include "amasia/sobel.hpp"
#include "core/planning/tiny_images.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/half_pairs.cuh"
#include "cuda/runtime/packed_tiles.cuh"
#include "cuda/runtime/stores.cuh"

namespace amasia::cuda {
namespace {

constexpr int kStripCols = 16;
constexpr int kThreads = 128;

using Filter = SobelRows<0, Unit::one_256th>;

/// The output level, in the low byte, from sums over 256. Adding 1/2 to the sum of squares keeps its root at least
/// 0.0009 from any whole number up to 255, far more than the error of the approximate root. A scale just under 256
/// makes a saturated root 255.
__device__ std::uint32_t magnitude(float gx, float gy) {
  const float square = __saturatef(fmaf(gx, gx, fmaf(gy, gy, 0.5F / 65536)));
  float root = 0;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
  return __float_as_uint(__fmaf_rz(root, 255.9998F, 0x1p23F));
}

__device__ Chunk<std::uint32_t, 4> magnitudes(const Filter::Gradients& sums) {
  Array<std::uint32_t, kStripCols> levels;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    levels[i] = magnitude(__low2float(sums.x[i]), __low2float(sums.y[i]));
    levels[i + 8] = magnitude(__high2float(sums.x[i]), __high2float(sums.y[i]));
  }
  Chunk<std::uint32_t, 4> packed;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    packed.values[i] = pack_bytes(levels[4 * i], levels[4 * i + 1], levels[4 * i + 2], levels[4 * i + 3]);
  }
  return packed;
}

/// Selects the bytes of the word at column `x` that are not in the first or last column.
__device__ std::uint32_t inner_columns(int x, int cols) { return ~bytes_from(cols - 1 - x) & (x == 0 ? ~0xFFU : ~0U); }

template <int kStripRows, bool kAligned>
__global__ void __launch_bounds__(kThreads, 4)
    sobel(Plane<const std::uint8_t> in, Plane<std::uint8_t> out, Strips strips) {
  const auto [frame, top, x] = corner_of(strips, thread_index());
  if (!in.contains(top, x)) return;
  const auto rows = Window<std::uint8_t, 1, 4, 1, kAligned, Border::undefined>(in.frame(frame), x)
                        .template load<kStripRows + 2>(top - 1);

  Filter filter;
  filter.advance(rows[0]);
  filter.advance(rows[1]);
#pragma unroll
  for (int i = 0; i < kStripRows; ++i) {
    const int y = top + i;
    Chunk<std::uint32_t, 4> levels = magnitudes(filter.advance(rows[i + 2]));
    const std::uint32_t inner_row = y == 0 || y == in.rows - 1 ? 0 : ~0U;
#pragma unroll
    for (int word = 0; word < 4; ++word) levels.values[word] &= inner_row & inner_columns(x + 4 * word, in.cols);
    store_pixels<kAligned>(out.frame(frame), y, x, levels, y < in.rows);
  }
}

__global__ void __launch_bounds__(kMostPackedThreads, 3)
    sobel_in_tiles(PackedTiles tiles, const std::uint8_t* in, std::uint8_t* out) {
  filter_packed_tile(tiles, in, out, [&](const PackedTile& tile) {
    // The frame's first and last rows stay 0.
    const int top = max(tile.corner.y, 1);
    const int rows = min(tile.corner.y + tiles.strips.rows, tiles.rows - 1) - top;
    Filter filter;
#pragma unroll
    for (int i = -2; i < kPackedSobelRows; ++i) {
      if (i >= 0 && i >= rows) break;
      Array<std::uint32_t, 6> words;
      read_strip(tiles, &tile, top + i + 1, words.data());
      Chunk<std::uint32_t, 4> levels = magnitudes(filter.advance(words));
#pragma unroll
      for (int word = 0; word < 4; ++word)
        levels.values[word] &= inner_columns(tile.corner.x + 4 * word, tiles.row_bytes);
      if (i >= 0) write_strip(tiles, &tile, top + i, levels.values);
    }
  });
}

template <int kAlignedRows, int kUnalignedRows>
Stage in_strips(Runtime& runtime, BatchSize size) {
  const Strips aligned = cut_into_strips(size, kStripCols, kAlignedRows);
  const Strips unaligned = cut_into_strips(size, kStripCols, kUnalignedRows);
  return {"sobel", [=, &runtime](const Operands& images) {
            const auto in = plane_of<const std::uint8_t>(images.input());
            const auto out = plane_of<std::uint8_t>(images.output());
            if (in.aligned && out.aligned) {
              launch(runtime, sobel<kAlignedRows, true>, blocks_for(aligned.count, kThreads), in, out, aligned);
            } else {
              launch(runtime, sobel<kUnalignedRows, false>, blocks_for(unaligned.count, kThreads), in, out, unaligned);
            }
          }};
}

// Tall strips filter fewer rows twice, but would leave most of the GPU idle on a small image. Unaligned rows
// need more registers each.
Pipeline plan_sobel(Runtime& runtime, const Sobel& settings, BatchSize size, Workspace& workspace) {
  if (is_tiny(size, kTinyForSobel * runtime.info().compute_units))
    return plain_pipeline(runtime, settings, size, workspace);
  const std::size_t threads = 512 * static_cast<std::size_t>(runtime.info().compute_units);
  const int rows = rows_for_one_wave(size, kStripCols, threads);
  if (rows == 1) return {in_strips<1, 1>(runtime, size)};
  if (rows <= 4) return {in_strips<2, 2>(runtime, size)};
  return {or_in_packed_tiles(in_strips<8, 6>(runtime, size), runtime, size, {kStripCols, 1, kPackedSobelRows},
                             sobel_in_tiles)};
}

}  // namespace

Implementations tuned_sobel() { return implement(plan_sobel); }

}  // namespace amasia::cuda
