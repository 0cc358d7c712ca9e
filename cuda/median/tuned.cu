// A thread walks down a strip of columns, with the networks of core/kernels/median_networks.hpp in its registers. A
// register holds a float's key, or two integer pixels that are half a strip apart. Bound by the rate of instructions,
// and at aperture 3 by memory. Wider squares than the networks take go to wide.cu.

#include <utility>

#include "amasia/median.hpp"
#include "core/kernels/median_math.hpp"
#include "core/kernels/median_networks.hpp"
#include "core/planning/tiny_images.hpp"
#include "cuda/median/wide.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/half_pairs.cuh"
#include "cuda/runtime/packed_tiles.cuh"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/strip_stage.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kTallestStrip = 128;

using Lanes = std::uint32_t;

template <class T, bool kByAdding>
__device__ void order(Lanes a, Lanes b, Lanes& low, Lanes& high) {
#if __CUDA_ARCH__ >= 800
  // Bytes are also half-precision numbers, so tiny that their sums are exact.
  if constexpr (std::is_same_v<T, std::uint8_t> && kByAdding) {
    const half2 excess = __hfma2_relu(as_halves(b), __float2half2_rn(-1), as_halves(a));
    low = bits_of(as_halves(a) - excess);
    high = bits_of(as_halves(b) + excess);
    return;
  }
#endif
#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 900
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    low = bits_of(__hmin2(as_halves(a), as_halves(b)));
    high = bits_of(__hmax2(as_halves(a), as_halves(b)));
    return;
  }
#endif
  low = sizeof(T) == 4 ? min(a, b) : __vminu2(a, b);
  high = sizeof(T) == 4 ? max(a, b) : __vmaxu2(a, b);
}

/// The first of `wires` are the inputs. The compiler drops the results that nothing uses.
template <class T, const Network& kNetwork, std::size_t... kEach, std::size_t... kOutput>
// NOLINTNEXTLINE(readability-non-const-parameter): the fold writes through it
__device__ Array<Lanes, sizeof...(kOutput)> run(Lanes* wires, std::index_sequence<kEach...> /*comparators*/,
                                                std::index_sequence<kOutput...> /*outputs*/) {
  (order<T, orders_by_adding(kNetwork, kEach)>(
       wires[kWire<kNetwork.comparators[kEach].a>], wires[kWire<kNetwork.comparators[kEach].b>],
       wires[kWire<kNetwork.low_of(kEach)>], wires[kWire<kNetwork.low_of(kEach) + 1>]),
   ...);
  return {wires[kWire<kNetwork.outputs[kOutput]>]...};
}

template <OneOf<std::uint8_t, std::uint16_t, float> T, int kAperture>
struct Walk {
  static constexpr int kReach = kAperture / 2;
  static constexpr int kEach = 4 / sizeof(T);
  static constexpr int kColumns = kAperture > 3 ? 2 : std::max(2 * kEach, 4);  // of the network, as many as fit
  static constexpr int kStripCols = kEach == 1 ? kColumns : 2 * kColumns;
  static constexpr int kWords = kStripCols / kEach;
  static constexpr int kMargin = ceil_div(kReach, kEach);
  static constexpr int kRowInputs = MedianWalk(kAperture, kColumns).row_inputs();
  static constexpr int kState = MedianWalk(kAperture, kColumns).state_size();
  template <bool kAligned>
  using Source = Window<T, kMargin, kWords, kMargin, kAligned>;
  using Row = typename Source<true>::Row;

  /// Pixel `first` of a row, and if there is room the one `kColumns` further on.
  __device__ static Lanes lanes_at(const Row& row, int first) {
    if constexpr (kEach == 1) {
      return key_of_float(to_bits(row[first]));
    } else if constexpr (kEach == 2) {
      return __byte_perm(row[first / 2], row[(first + kColumns) / 2], select_pairs(first % 2 * 2, first % 2 * 2));
    } else {
      // Two neighbours share the first permutation.
      const int left = first & ~1;
      const int right = left + kColumns;
      const std::uint32_t two_pairs = __byte_perm(row[left / 4], row[right / 4], select_pairs(left % 4, right % 4));
      return __byte_perm(two_pairs, 0, select_widened(first % 2, first % 2 + 2));
    }
  }

  /// Runs a network on the first `kCarried` of `state`, and on the rows.
  template <const Network& kNetwork, int kCarried, std::size_t kRows>
  __device__ static auto advance(const Lanes* state, const ::cuda::std::array<Row, kRows>& rows) {
    Lanes wires[kNetwork.wires()];
#pragma unroll
    for (int i = 0; i < kCarried; ++i) wires[i] = state[i];
#pragma unroll
    for (int i = 0; i < kRows * kRowInputs; ++i)
      wires[kCarried + i] = lanes_at(rows[i / kRowInputs], kMargin * kEach - kReach + i % kRowInputs);
    return run<T, kNetwork>(wires, std::make_index_sequence<kNetwork.comparators.size>(),
                            std::make_index_sequence<kNetwork.outputs.size>());
  }

  __device__ static Chunk<std::uint32_t, kWords> pack(const Lanes* medians) {
    if constexpr (kEach == 1) {
      return pack_samples<T, kWords>([&](int i) { return float_of_key(medians[i]); });
    } else {
      // Each of these has 16 bits for the strip's left half, and 16 for its right.
      const auto halves = [&](int i) { return kEach == 2 ? medians[i] : medians[2 * i] + 256 * medians[2 * i + 1]; };
      Chunk<std::uint32_t, kWords> words{halves(0)};
#pragma unroll
      for (int i = 0; i < kWords / 2; ++i) {
        words.values[i] = __byte_perm(halves(2 * i), halves(2 * i + 1), select_low_halves());
        words.values[i + kWords / 2] = __byte_perm(halves(2 * i), halves(2 * i + 1), select_high_halves());
      }
      return words;
    }
  }

  /// Takes the next rows, and gives as many rows of medians.
  __device__ static auto step(Array<Lanes, kState>& state, const Array<Row, kMedianStepRows>& rows) {
    const auto results = advance<kMedianStep<kAperture, kColumns>, kState>(state.data(), rows);
#pragma unroll
    for (int i = 0; i < kState; ++i) state[i] = results[i];
    Array<Chunk<std::uint32_t, kWords>, kMedianStepRows> medians;
#pragma unroll
    for (int i = 0; i < kMedianStepRows; ++i) medians[i] = pack(&results[kState + i * kColumns]);
    return medians;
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

template <class T, int kAperture, bool kAligned>
__global__ void __launch_bounds__(kThreads, blocks_at_once(kAperture, kAligned))
    median(Plane<const T> in, Plane<T> out, Strips strips) {
  using Own = Walk<T, kAperture>;
  constexpr bool kIsEarly = loads_early(kAperture, kAligned);
  const auto [frame, top, x] = corner_of(strips, thread_index());
  if (!in.contains(top, x)) return;
  const typename Own::template Source<kAligned> window(in.frame(frame), x);
  const auto first_rows = window.template load<kAperture - 1>(top - Own::kReach);
  auto rows = window.template fetch<kMedianStepRows>(top + Own::kReach);
  auto state = Own::template advance<kMedianStart<kAperture, Own::kColumns>, 0>(nullptr, first_rows);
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
    const auto medians = Own::step(state, here);
#pragma unroll
    for (int i = 0; i < kMedianStepRows; ++i) {
      if constexpr (kAperture == 3) {
        store_pixels<kAligned>(out.frame(frame), y + i, x, medians[i], y + i < out.rows);
      } else {
        store_cheaply<kAligned>(out.frame(frame), y + i, x, medians[i], y + i < out.rows);
      }
    }
  }
}

template <class T, int kRows>
__device__ auto read_rows(const PackedTiles& tiles, const PackedTile& tile, int y) {
  using Own = Walk<T, 3>;
  Array<typename Own::Row, kRows> rows;
#pragma unroll
  for (int i = 0; i < kRows; ++i) read_strip(tiles, &tile, y + i, rows[i].data());
  replicate_borders<Own::kEach, 1>(rows, tile.corner.x, tile.strip_bytes / int{sizeof(T)});
  return rows;
}

template <class T>
__global__ void __launch_bounds__(kMostPackedThreads, 2)
    median_in_tiles(PackedTiles tiles, const std::uint8_t* in, std::uint8_t* out) {
  using Own = Walk<T, 3>;
  filter_packed_tile(tiles, in, out, [&](const PackedTile& tile) {
    const int bottom = min(tile.corner.y + tiles.strips.rows, tiles.rows);
    auto state = Own::template advance<kMedianStart<3, Own::kColumns>, 0>(
        nullptr, read_rows<T, 2>(tiles, tile, tile.corner.y - 1));
#pragma unroll 1
    for (int y = tile.corner.y; y < bottom; y += kMedianStepRows) {
      auto medians = Own::step(state, read_rows<T, kMedianStepRows>(tiles, tile, y + 1));
#pragma unroll
      for (int i = 0; i < kMedianStepRows; ++i) {
        clear_beyond_row(&tile, medians[i].values);
        if (y + i < bottom) write_strip(tiles, &tile, y + i, medians[i].values);
      }
    }
  });
}

template <class T, int kAperture>
Pipeline in_strips(Runtime& runtime, BatchSize size) {
  constexpr int kCols = Walk<T, kAperture>::kStripCols;
  const Stage strips = in_strips_by_alignment("median", runtime, size, median_strips(kAperture, kCols, kTallestStrip),
                                              kThreads, median<T, kAperture, true>, median<T, kAperture, false>);
  if constexpr (kAperture == 3 && std::is_integral_v<T>)
    return {or_in_packed_tiles(strips, runtime, size, median_strips(kAperture, kCols, kPackedMedianRows),
                               median_in_tiles<T>)};
  return {strips};
}

template <class T>
Pipeline plan_median(Runtime& runtime, const Median& median, BatchOf<T> size, Workspace& workspace) {
  if (median.aperture > kWidestNetwork) return wide_median<T>(runtime, median.aperture, size, workspace);
  if (is_tiny(size, tiny_for_median(median.aperture) * runtime.info().compute_units / sizeof(T)))
    return plain_pipeline(runtime, median, size, workspace);
  if (median.aperture == 3) return in_strips<T, 3>(runtime, size);
  return median.aperture == 5 ? in_strips<T, 5>(runtime, size) : in_strips<T, 7>(runtime, size);
}

}  // namespace

Implementations tuned_median() { return implement(AMASIA_FOR_ALL_LEVELS(plan_median)); }

}  // namespace amasia::cuda
