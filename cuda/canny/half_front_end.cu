// A thread owns 16 columns and rolls down its rows, with three rows of magnitudes in registers. Sums and magnitudes
// stay under 2048, so all of it runs exactly on pairs of halves, with no branch. Bound by arithmetic.

#include "cuda/canny/front_end.hpp"
#include "cuda/runtime/half_pairs.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kStripCols = 16;
constexpr int kTallestStrip = 32;
constexpr int kBatch = 4;

using Filter = SobelRows<1, Unit::one>;
using Gradients = Filter::Gradients;
using Magnitudes = HalfPairs<1>;

__device__ half2 both(float value) { return __float2half2_rn(value); }
__device__ half2 select(std::uint32_t mask, half2 a, half2 b) {
  return as_halves((bits_of(a) & mask) | (bits_of(b) & ~mask));
}

/// 1 where `a` is the larger whole number, and otherwise 0. Unlike a comparison, it needs only the arithmetic pipeline.
__device__ half2 exceeds(half2 a, half2 b) { return __hsub2_sat(a, b); }

/// They are 0 outside the image.
__device__ Magnitudes magnitudes_of(const Gradients& g, const Plane<const std::uint8_t>& in, int y, int x) {
  Magnitudes m;
#pragma unroll
  for (int i = 0; i < 10; ++i) m[i] = __habs2(g.x[i]) + __habs2(g.y[i]);
  m[0] = select(x == 0 ? 0xFFFF0000 : ~0U, m[0], both(0));
  const int inside = y < 0 || y >= in.rows ? -1 : in.cols - x;
  if (inside <= kStripCols) {
    half2 limit = both(static_cast<float>(inside));
    asm volatile("" : "+r"(reinterpret_cast<std::uint32_t&>(limit)));  // or every thread would take this path
#pragma unroll
    for (int i = 0; i < 10; ++i)
      m[i] *= exceeds(limit, __floats2half2_rn(static_cast<float>(i - 1), static_cast<float>(i + 7)));
  }
  return m;
}

/// slope * x - y, with the right sign. The slope has too many bits for a half, so it comes in two parts. Where the sign
/// is in doubt, the first result is small, and so exact.
template <std::uint32_t kSlope>
__device__ half2 below_line(half2 x, half2 y) {
  constexpr std::uint32_t kFine = kSlope % 256;
  return __hfma2(x, both(kFine / 32768.0F), __hfma2(x, both((kSlope - kFine) / 32768.0F), -y));
}

struct Bits {
  std::uint32_t candidates = 0;
  std::uint32_t strong = 0;
};

__device__ Bits suppress(const Gradients& g, const Magnitudes& above, const Magnitudes& here, const Magnitudes& below,
                         half2 low, half2 high) {
  // Eight doublings take this to 1024, whose last ten bits count in ones.
  half2 candidates = both(4);
  half2 strong = both(4);
#pragma unroll
  for (int i = 8; i >= 1; --i) {
    const half2 across = __habs2(g.x[i]);
    const half2 down = __habs2(g.y[i]);
    // What the pixel must exceed in each direction. It may equal the neighbour to its right or below it.
    const half2 horizontal = __hmax2(here[i - 1], here[i + 1] - both(1));
    const half2 vertical = __hmax2(above[i], below[i] - both(1));
    const half2 falling = __hmax2(above[i - 1], below[i + 1]);
    const half2 rising = __hmax2(above[i + 1], below[i - 1]);
    half2 rival = select(__hlt2_mask(g.x[i] * g.y[i], both(0)), rising, falling);
    rival = select(__hlt2_mask(below_line<kSteep>(across, down), both(0)), vertical, rival);
    rival = select(__hgt2_mask(below_line<kShallow>(across, down), both(0)), horizontal, rival);

    candidates = __hfma2(candidates, both(2), exceeds(here[i], __hmax2(rival, low)));
    strong = __hfma2(strong, both(2), exceeds(here[i], high));
  }
  return {__byte_perm(bits_of(candidates), 0, select_narrowed()),
          __byte_perm(bits_of(candidates) & bits_of(strong), 0, select_narrowed())};
}

template <bool kAligned>
__global__ void __launch_bounds__(kThreads, 3)
    front_end(Plane<const std::uint8_t> in, Strips strips, Thresholds limits, std::uint16_t* candidates,
              std::uint16_t* strong, unsigned stride, unsigned frame_stride) {
  let_next_kernel_start();
  const auto [frame, top, x] = corner_of(strips, thread_index());
  if (!in.contains(top, x)) return;
  const Window<std::uint8_t, 1, 4, 1, kAligned> window(in.frame(frame), x);
  candidates += std::size_t{frame} * frame_stride;
  strong += std::size_t{frame} * frame_stride;
  const half2 low = both(static_cast<float>(min(limits.low, 2047U)));
  const half2 high = both(static_cast<float>(min(limits.high, 2047U)));

  Filter filter;
  window.template prefetch<kBatch>(top + 2);
  const auto first = window.template load<4>(top - 2);
  filter.advance(first[0]);
  filter.advance(first[1]);
  Magnitudes above = magnitudes_of(filter.advance(first[2]), in, top - 1, x);
  Gradients gradients = filter.advance(first[3]);
  Magnitudes here = magnitudes_of(gradients, in, top, x);

  // The planes have whole tiles, so rows just past the image can be written too. They come out 0.
  unsigned at = top * stride + x / kStripCols;
  // Aligned rows are loaded while those before them are filtered.
  constexpr int kAtOnce = kAligned ? 1 : kBatch;
  decltype(window.template fetch<kAtOnce>(0)) early;
  if constexpr (kAligned) early = window.template fetch<kAtOnce>(top + 2);
  for (int y = top; y < min(top + strips.rows, in.rows); y += kBatch) {
    window.template prefetch<kBatch>(y + 2 + kBatch);
    decltype(window.finish(early)) rows;
#pragma unroll
    for (int i = 0; i < kBatch; ++i, at += stride) {
      if (i % kAtOnce == 0) {
        rows = kAligned ? window.finish(early) : window.template load<kAtOnce>(y + 2 + i);
        if constexpr (kAligned) early = window.template fetch<kAtOnce>(y + 2 + i + kAtOnce);
      }
      const Gradients next = filter.advance(rows[i % kAtOnce]);
      const Magnitudes below = magnitudes_of(next, in, y + i + 1, x);
      const Bits bits = suppress(gradients, above, here, below, low, high);
      candidates[at] = bits.candidates;
      strong[at] = bits.strong;
      above = here;
      here = below;
      gradients = next;
    }
  }
}

}  // namespace

Stage half_front_end(Runtime& runtime, Thresholds limits, BatchSize size, const BitPlanes& planes) {
  const unsigned threads = resident_blocks(runtime, front_end<true>, kThreads) * kThreads;
  const Strips strips = quickest_strips(size, {kStripCols, 3, kTallestStrip, kBatch}, threads);
  return {"front end", [=, &runtime](const Operands& images) {
            const auto in = plane_of<const std::uint8_t>(images.input());
            launch(runtime, in.aligned ? front_end<true> : front_end<false>, blocks_for(strips.count, kThreads), in,
                   strips, limits, reinterpret_cast<std::uint16_t*>(planes.candidates.get()),
                   reinterpret_cast<std::uint16_t*>(planes.edges.get()), 2 * planes.stride, 2 * planes.frame_words);
          }};
}

}  // namespace amasia::cuda
