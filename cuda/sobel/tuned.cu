// A thread owns 16 columns of a few rows. It issues all its 16-byte loads at once, then filters in registers, two
// pixels to an instruction. That leaves the kernel bound by memory.

#include "core/knob.hpp"
#include "cuda/runtime/half_pairs.cuh"
#include "cuda/sobel/sobel.hpp"

namespace amasia::cuda {
namespace {

constexpr int kStripCols = 16;

/// The output level, in the low byte. Adding 1/2 to the sum of squares keeps its root at least 0.0009 from any whole
/// number up to 255, far more than the error of the approximate root.
__device__ std::uint32_t magnitude(float gx, float gy) {
  const float square = fminf(fmaf(gx, gx, fmaf(gy, gy, 0.5F)), 255 * 255 + 0.5F);
  float root = 0;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
  return __float_as_uint(__fadd_rz(root, 0x1p23F));
}

__device__ Chunk<std::uint32_t, 4> filter_row(const HalfPairs<1>& above, const HalfPairs<1>& here,
                                              const HalfPairs<1>& below) {
  const auto column = [&](int i) { return smooth(above[i], here[i], below[i]); };
  const auto slope = [&](int i) { return below[i] - above[i]; };
  Array<std::uint32_t, kStripCols> levels;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const float2 gx = __half22float2(column(i + 2) - column(i));
    const float2 gy = __half22float2(smooth(slope(i), slope(i + 1), slope(i + 2)));
    levels[i] = magnitude(gx.x, gy.x);
    levels[i + 8] = magnitude(gx.y, gy.y);
  }
  Chunk<std::uint32_t, 4> packed;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    packed.values[i] = pack_bytes(levels[4 * i], levels[4 * i + 1], levels[4 * i + 2], levels[4 * i + 3]);
  }
  return packed;
}

/// Selects the bytes of the word at column `x` that are not in the first or last column.
__device__ std::uint32_t inner_columns(int x, int cols) {
  const std::uint32_t from_last = __funnelshift_lc(0, ~0U, 8 * max(cols - 1 - x, 0));
  return ~from_last & (x == 0 ? ~0xFFU : ~0U);
}

template <bool kAligned, int kStripRows>
__global__ void __launch_bounds__(256) sobel(Plane<const std::uint8_t> in, Plane<std::uint8_t> out, Strips strips) {
  const auto [top, x] = strips.corner(thread_index());
  if (!in.contains(top, x)) return;
  const auto rows = ByteWindow<4, 1, kAligned>(in, x).template load<kStripRows + 2>(top - 1);

  HalfPairs<1> above = to_half_pairs<1>(rows[0]);
  HalfPairs<1> here = to_half_pairs<1>(rows[1]);
#pragma unroll
  for (int i = 0; i < kStripRows; ++i) {
    const int y = top + i;
    if (y >= in.rows) return;
    const HalfPairs<1> below = to_half_pairs<1>(rows[i + 2]);
    Chunk<std::uint32_t, 4> levels = filter_row(above, here, below);
    const std::uint32_t inner_row = y == 0 || y == in.rows - 1 ? 0 : ~0U;
#pragma unroll
    for (int word = 0; word < 4; ++word) levels.values[word] &= inner_row & inner_columns(x + 4 * word, in.cols);
    store_pixels(out, y, x, levels);
    above = here;
    here = below;
  }
}

}  // namespace

Pipeline tuned_sobel(Runtime& runtime, const Sobel& /*sobel*/, Size size) {
  const int kStripRows = knob("R", 8);
  const int kThreads = knob("T", 128);
  const Strips strips = cut_into_strips(size, kStripCols, kStripRows);
  return {{"sobel", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const std::uint8_t>(images.input);
             launch(runtime,
                    kStripRows == 4   ? sobel<true, 4>
                    : kStripRows == 6 ? sobel<true, 6>
                    : in.aligned      ? sobel<true, 8>
                                      : sobel<false, 8>,
                    blocks_for(strips.count, kThreads), in, plane_of<std::uint8_t>(images.output), strips);
           }}};
}

}  // namespace amasia::cuda
