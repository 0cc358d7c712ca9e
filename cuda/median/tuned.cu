// A thread walks down a strip of columns, with the networks of core/kernels/median_networks.hpp in its registers. A
// register holds two pixels, half a strip apart. Bound by the rate of instructions, and at aperture 3 by memory.

#include <utility>

#include "amasia/median.hpp"
#include "core/kernels/median_networks.hpp"
#include "core/planning/tiny_images.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/half_pairs.cuh"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/strip_stage.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kTallestStrip = 128;

/// Two levels in 16 bits each. They are also half-precision numbers, so tiny that their sums are exact.
using Pair = std::uint32_t;

template <bool kByAdding>
__device__ void order(Pair a, Pair b, Pair& low, Pair& high) {
#if __CUDA_ARCH__ >= 800
  if constexpr (kByAdding) {
    const half2 excess = __hfma2_relu(as_halves(b), __float2half2_rn(-1), as_halves(a));
    low = bits_of(as_halves(a) - excess);
    high = bits_of(as_halves(b) + excess);
    return;
  }
#endif
#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 900
  low = bits_of(__hmin2(as_halves(a), as_halves(b)));
  high = bits_of(__hmax2(as_halves(a), as_halves(b)));
#else
  low = __vminu2(a, b);
  high = __vmaxu2(a, b);
#endif
}

/// The first of `wires` are the inputs. The compiler drops the results that nothing uses.
template <const Network& kNetwork, std::size_t... kEach, std::size_t... kOutput>
// NOLINTNEXTLINE(readability-non-const-parameter): the fold writes through it
__device__ Array<Pair, sizeof...(kOutput)> run(Pair* wires, std::index_sequence<kEach...> /*comparators*/,
                                               std::index_sequence<kOutput...> /*outputs*/) {
  (order<orders_by_adding(kNetwork, kEach)>(
       wires[kWire<kNetwork.comparators[kEach].a>], wires[kWire<kNetwork.comparators[kEach].b>],
       wires[kWire<kNetwork.low_of(kEach)>], wires[kWire<kNetwork.low_of(kEach) + 1>]),
   ...);
  return {wires[kWire<kNetwork.outputs[kOutput]>]...};
}

template <int kAperture>
struct Walk {
  static constexpr int kReach = kAperture / 2;
  static constexpr int kPairs = kAperture == 3 ? 8 : 2;  // as many as the registers hold
  static constexpr int kWords = kPairs / 2;
  static constexpr int kRowInputs = MedianWalk(kAperture, kPairs).row_inputs();
  static constexpr int kState = MedianWalk(kAperture, kPairs).state_size();
  using Row = Array<std::uint32_t, kWords + 2>;

  /// The pixels in bytes `first` and `first + kPairs` of a row. Two neighbours share the first permutation.
  __device__ static Pair pair_at(const Row& row, int first) {
    const int left = first & ~1;
    const int right = left + kPairs;
    const std::uint32_t two_pairs = __byte_perm(row[left / 4], row[right / 4], select_pairs(left % 4, right % 4));
    return __byte_perm(two_pairs, 0, select_widened(first % 2, first % 2 + 2));
  }

  /// Runs a network on the first `kCarried` of `state`, and on the rows.
  template <const Network& kNetwork, int kCarried, std::size_t kRows>
  __device__ static auto advance(const Pair* state, const ::cuda::std::array<Row, kRows>& rows) {
    Pair wires[kNetwork.wires()];
#pragma unroll
    for (int i = 0; i < kCarried; ++i) wires[i] = state[i];
#pragma unroll
    for (int i = 0; i < kRows * kRowInputs; ++i)
      wires[kCarried + i] = pair_at(rows[i / kRowInputs], 4 - kReach + i % kRowInputs);
    return run<kNetwork>(wires, std::make_index_sequence<kNetwork.comparators.size>(),
                         std::make_index_sequence<kNetwork.outputs.size>());
  }

  __device__ static Chunk<std::uint32_t, kWords> pack(const Pair* pairs) {
    const auto two_pairs = [&](int first) { return pairs[first] + 256 * pairs[first + 1]; };
    Chunk<std::uint32_t, kWords> words{two_pairs(0)};
#pragma unroll
    for (int i = 0; i < kWords / 2; ++i) {
      words.values[i] = __byte_perm(two_pairs(4 * i), two_pairs(4 * i + 2), select_low_halves());
      words.values[i + kWords / 2] = __byte_perm(two_pairs(4 * i), two_pairs(4 * i + 2), select_high_halves());
    }
    return words;
  }
};

/// A step's rows are loaded during the step before, except wide unaligned ones, whose registers serve more warps
/// better.
constexpr bool loads_early(int aperture, bool is_aligned) { return is_aligned || aperture > 3; }

/// On a multiprocessor.
constexpr int blocks_at_once(int aperture, bool is_aligned) {
  if (aperture == 7) return 2;
  return loads_early(aperture, is_aligned) ? 3 : 4;
}

template <int kAperture, bool kAligned>
__global__ void __launch_bounds__(kThreads, blocks_at_once(kAperture, kAligned))
    median(Plane<const std::uint8_t> in, Plane<std::uint8_t> out, Strips strips) {
  using Own = Walk<kAperture>;
  constexpr bool kIsEarly = loads_early(kAperture, kAligned);
  const auto [frame, top, x] = corner_of(strips, thread_index());
  if (!in.contains(top, x)) return;
  const Window<std::uint8_t, 1, Own::kWords, 1, kAligned> window(in.frame(frame), x);
  const auto first_rows = window.template load<kAperture - 1>(top - Own::kReach);
  auto rows = window.template fetch<kMedianStepRows>(top + Own::kReach);
  auto state = Own::template advance<kMedianStart<kAperture, Own::kPairs>, 0>(nullptr, first_rows);
#pragma unroll 1
  for (int y = top; y < top + strips.rows; y += kMedianStepRows) {
    const auto here = kIsEarly ? window.finish(rows) : window.template load<kMedianStepRows>(y + Own::kReach);
    if (const int next = y + kMedianStepRows; next < top + strips.rows) {
      if constexpr (kIsEarly) {
        rows = window.template fetch<kMedianStepRows>(next + Own::kReach);
      } else {
        window.template prefetch<kMedianStepRows>(next + Own::kReach);
      }
    }
    const auto results = Own::template advance<kMedianStep<kAperture, Own::kPairs>, Own::kState>(state.data(), here);
#pragma unroll
    for (int i = 0; i < Own::kState; ++i) state[i] = results[i];
#pragma unroll
    for (int i = 0; i < kMedianStepRows; ++i) {
      const auto medians = Own::pack(&results[Own::kState + i * Own::kPairs]);
      if constexpr (kAperture == 3) {
        store_pixels<kAligned>(out.frame(frame), y + i, x, medians, y + i < out.rows);
      } else {
        store_cheaply<kAligned>(out.frame(frame), y + i, x, medians, y + i < out.rows);
      }
    }
  }
}

template <int kAperture>
Pipeline in_strips(Runtime& runtime, BatchSize size) {
  return {in_strips_by_alignment("median", runtime, size,
                                 median_strips(kAperture, Walk<kAperture>::kPairs, kTallestStrip), kThreads,
                                 median<kAperture, true>, median<kAperture, false>)};
}

Pipeline plan_median(Runtime& runtime, const Median& median, BatchSize size, Workspace& workspace) {
  if (is_tiny(size, tiny_for_median(median.aperture) * runtime.info().compute_units))
    return plain_pipeline(runtime, median, size, workspace);
  if (median.aperture == 3) return in_strips<3>(runtime, size);
  return median.aperture == 5 ? in_strips<5>(runtime, size) : in_strips<7>(runtime, size);
}

}  // namespace

Implementations tuned_median() { return implement(plan_median); }

}  // namespace amasia::cuda
