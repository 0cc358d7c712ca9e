// For the common factors and sigmas. A thread owns a few output columns and streams down the input.
// It blurs each row across at the kept columns only, and keeps what the coming output rows need in registers. There is
// no shared memory and no barrier. 8-bit images take four taps to an instruction across and two down, and are bound by
// those instructions; float images are bound by memory.

#include <algorithm>
#include <array>

#include "amasia/downsample.hpp"
#include "core/planning/blur_matrices.hpp"
#include "cuda/downsample/paths.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;

/// Each sample type's arithmetic, and its schedule. With kLoadsEarly, a step's rows are loaded during the step before.
/// kRowsAtOnce of them are loaded before any is used, and prefetches run kStepsAhead.
template <class T, int kFactor, int kReach>
struct Filter {
  static_assert(!Blurring<T>::kHasWholeWeights);
  static constexpr int kEach = 4 / sizeof(T);
  static constexpr int kRadius = kReach * kFactor;
  static constexpr bool kIsWide = kEach == 2 && kFactor == 2 && kReach == kUsualReach;  // few threads with more each
  static constexpr int kOutputs = (kIsWide ? 2 : 1) * Blurring<T>::streaming_outputs(kFactor);
  static constexpr bool kLoadsEarly = kEach == 2 && kFactor <= 2;
  static constexpr int kRowsAtOnce = kFactor == 4 ? 2 : kFactor;
  static constexpr int kStepsAhead = kEach;
  static constexpr int kLeft = ceil_div(kRadius, kEach);
  using Sum = float;
  using Sums = Array<Sum, kOutputs>;
  template <bool kAligned>
  using Input = Window<T, kLeft, kOutputs * kFactor / kEach, ceil_div(kRadius - kFactor + 1, kEach), kAligned>;

  StreamingWeights weights;

  template <class Row>
  __device__ Sum across(const Row& row, int output) const {
    const int first = kEach * kLeft + output * kFactor - kRadius;
    Sum sum = weights.by_distance[kRadius] * float_at<T>(row, first);
#pragma unroll
    for (int i = 1; i <= 2 * kRadius; ++i) sum += weights.by_distance[abs(i - kRadius)] * float_at<T>(row, first + i);
    return sum;
  }

  /// The latest rows. Floats are halved, so that no pair overflows.
  using State = Array<Sums, 2 * kRadius + 1>;
  static constexpr float kShare = std::is_integral_v<T> ? 1 : 0.5F;

  /// The two rows at each distance are added first. So the rounding does not depend on the way that a strip runs, nor
  /// thereby on the size of the batch.
  __device__ Sums down(State& state, const Array<Sums, kFactor>& rows) const {
    constexpr int kKept = 2 * kRadius + 1 - kFactor;
    Sums sums{};
#pragma unroll
    for (int i = 0; i < kOutputs; ++i) {
#pragma unroll
      for (int row = 0; row <= 2 * kRadius; ++row)
        state[row][i] = row < kKept ? state[row + kFactor][i] : rows[row - kKept][i] * kShare;
#pragma unroll
      for (int row = 0; row < kRadius; ++row)
        sums[i] =
            fmaf(weights.by_distance[kRadius - row], __fadd_rn(state[row][i], state[2 * kRadius - row][i]), sums[i]);
      sums[i] = fmaf(weights.by_distance[0], state[kRadius][i], sums[i]) / kShare;
    }
    return sums;
  }

  /// From 2^23 on, a float's low bits count whole numbers.
  __device__ static auto pack(const Sums& sums) {
    return pack_samples<T, kOutputs / kEach>(
        [&](int i) { return to_bits(std::is_integral_v<T> ? sums[i] + 0x1p23F : sums[i]); });
  }
};

template <int kFactor, int kReach>
struct Filter<std::uint8_t, kFactor, kReach> {
  static constexpr int kRadius = kReach * kFactor;
  static constexpr bool kIsWide = false;
  static constexpr int kOutputs = Blurring<std::uint8_t>::streaming_outputs(kFactor);
  static constexpr bool kLoadsEarly = kFactor <= 2 && kReach == kUsualReach;  // where the registers allow it
  static constexpr int kRowsAtOnce = kFactor % 2 == 0 ? 2 : 1;
  static constexpr int kStepsAhead = kFactor <= 2 ? 2 : 1;
  static constexpr int kLeft = ceil_div(kRadius, 4);
  static constexpr int kPairs = ceil_div(kFactor, 2);
  using Sum = std::uint32_t;
  using Sums = Array<Sum, kOutputs>;
  template <bool kAligned>
  using Input = Window<std::uint8_t, kLeft, kOutputs * kFactor / 4, ceil_div(kRadius - kFactor + 1, 4), kAligned>;
  static constexpr Sum kStart = 32768;  // rounds the result

  StreamingWeights weights;

  template <class Row>
  __device__ Sum across(const Row& row, int output) const {
    const int first = 4 * kLeft + output * kFactor - kRadius;
    Sum sum = 0;
#pragma unroll
    for (int i = 0; i <= (first % 4 + 2 * kRadius) / 4; ++i)
      sum = __dp4a(row[first / 4 + i], weights.shifted[first % 4 * STREAM_WORDS + i], sum);
    return sum;
  }

  __device__ Sum add_step(Sum sum, const Array<Sums, kFactor>& rows, int output, int step) const {
#pragma unroll
    for (int row = step == 0 ? 2 * kPairs - 2 : 0; row < kFactor; row += 2) {
      const Sum pair = row + 1 < kFactor ? __byte_perm(rows[row][output], rows[row + 1][output], select_low_halves())
                                         : rows[row][output];
      sum = __dp2a_lo(pair, weights.row_pairs[2 * step + row / 2], sum);
    }
    return sum;
  }

  /// Element s belongs to the output row that has had steps 0 to s.
  using State = Array<Sums, steps_of(kReach)>;

  __device__ Sums down(State& waiting, const Array<Sums, kFactor>& rows) const {
#pragma unroll
    for (int step = steps_of(kReach) - 1; step >= 0; --step) {
#pragma unroll
      for (int i = 0; i < kOutputs; ++i)
        waiting[step][i] = add_step(step == 0 ? kStart : waiting[step - 1][i], rows, i, step);
    }
    return waiting.back();
  }

  __device__ static Chunk<std::uint32_t, kOutputs / 4> pack(const Sums& sums) {
    Chunk<std::uint32_t, kOutputs / 4> packed;
#pragma unroll
    for (int i = 0; i < kOutputs; i += 4)
      packed.values[i / 4] = pack_bytes<2>(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
    return packed;
  }
};

/// The horizontal sums of some rows.
template <class Taps, class Row, std::size_t kRows>
__device__ void blur_rows(const Taps& filter, const ::cuda::std::array<Row, kRows>& rows, typename Taps::Sums* sums) {
#pragma unroll
  for (int i = 0; i < kRows * Taps::kOutputs; ++i)
    sums[i / Taps::kOutputs][i % Taps::kOutputs] = filter.across(rows[i / Taps::kOutputs], i % Taps::kOutputs);
}

/// On a multiprocessor. Three, in place of four, leave registers for more rows in flight, or for a tall blur's.
template <class Taps, bool kAligned>
constexpr int fewest_blocks() {
  if (Taps::kIsWide) return 2;
  // Memory needs all its streams of these.
  if (std::is_same_v<Taps, Filter<float, 2, kUsualReach>>) return kMostStreams / kThreads;
  const bool is_tall = ::cuda::std::tuple_size_v<typename Taps::State> > 32;
  return (Taps::kLoadsEarly && !kAligned) || Taps::kRowsAtOnce == 3 || is_tall ? 3 : 4;
}

template <class T, int kFactor, int kReach, bool kAligned>
__global__ void __launch_bounds__(kThreads, (fewest_blocks<Filter<T, kFactor, kReach>, kAligned>()))
    downsample(Plane<const T> in, Plane<T> out, Strips strips,
               const __grid_constant__ Filter<T, kFactor, kReach> filter) {
  using Taps = Filter<T, kFactor, kReach>;
  constexpr int kSteps = steps_of(kReach);
  constexpr bool kLoadsEarly = Taps::kLoadsEarly;
  constexpr int kAhead = Taps::kStepsAhead + (kLoadsEarly ? 1 : 0);
  const auto [frame, top, x] = corner_of(strips, thread_index());
  if (!out.contains(top, x)) return;
  const typename Taps::template Input<kAligned> input(in.frame(frame), x * kFactor);
  const int end = min(top + strips.rows, out.rows);

  // Every other strip runs upwards. Two strips then read the rows that they share at one time, through the cache.
  const int way = top / strips.rows % 2 == 0 ? 1 : -1;
  const int start = way > 0 ? top : end - 1;

  const auto first_row_of = [&](int done) {
    return (start + done * way) * kFactor + first_offset(kSteps - 1, kFactor, kReach) * way;
  };
  decltype(input.template fetch<kFactor>(0)) early;
  if constexpr (kLoadsEarly) early = input.template fetch<kFactor>(first_row_of(1 - kSteps), way);

  typename Taps::State state{};
  for (int done = 1 - kSteps; done < end - top; ++done) {
    if (done + kAhead < end - top) input.template prefetch<kFactor>(first_row_of(done + kAhead), way);
    Array<typename Taps::Sums, kFactor> rows;
    if constexpr (kLoadsEarly) {
      const auto pixels = input.finish(early);
      early = input.template fetch<kFactor>(first_row_of(done + 1), way);
      blur_rows(filter, pixels, rows.data());
    } else {
      constexpr int kBatch = Taps::kRowsAtOnce;
#pragma unroll
      for (int row = 0; row < kFactor; row += kBatch)
        blur_rows(filter, input.template load<kBatch>(first_row_of(done) + row * way, way), &rows[row]);
    }
    const auto sums = filter.down(state, rows);
    if (done >= 0) store_pixels<kAligned>(out.frame(frame), start + done * way, x, Taps::pack(sums));
  }
}

template <class T, int kFactor, int kReach>
Pipeline streaming_downsample(Runtime& runtime, const Blur& blur, BatchSize output) {
  const Filter<T, kFactor, kReach> filter{streaming_weights(blur)};
  const auto strips_for = [&](auto kernel, int tallest) {
    const std::size_t threads =
        std::min<std::size_t>(resident_blocks(runtime, kernel, kThreads) * kThreads,
                              (filter.kIsWide ? 2 * kThreads : kMostStreams) * runtime.info().compute_units);
    return quickest_strips(output, {filter.kOutputs, 2 * kReach, tallest}, threads);
  };
  const std::array kernels = {downsample<T, kFactor, kReach, false>, downsample<T, kFactor, kReach, true>};
  const std::array strips = {strips_for(kernels[0], kTallestUnalignedStream), strips_for(kernels[1], kAnyHeight)};
  return {{"downsample", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const T>(images.input());
             const auto out = plane_of<T>(images.output());
             const std::size_t path = in.aligned && out.aligned ? 1 : 0;
             launch(runtime, kernels[path], blocks_for(strips[path].count, kThreads), in, out, strips[path], filter);
           }}};
}

template <class T, int kReach>
Pipeline with_reach(Runtime& runtime, const Blur& blur, BatchSize output) {
  if (blur.factor == 1) return streaming_downsample<T, 1, kReach>(runtime, blur, output);
  if (blur.factor == 2) return streaming_downsample<T, 2, kReach>(runtime, blur, output);
  if constexpr (kReach == kUsualReach) {
    if (blur.factor == 3) return streaming_downsample<T, 3, kReach>(runtime, blur, output);
  }
  return streaming_downsample<T, 4, kReach>(runtime, blur, output);
}

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  const Blur blur = blur_of(downsample);
  const BatchSize output(size.frames, downsampled(size.frame, downsample.factor));
  if (const auto weights = Blurring<T>::kHasWholeWeights ? whole_frame_matrices(blur, size.frame) : std::nullopt)
    return runtime.described(whole_frame_downsample(runtime, *weights, size.frames, workspace), "whole frames");
  if (const int reach = streaming_reach(blur); reach != 0) {
    const auto streams = reach == kUsualReach ? with_reach<T, kUsualReach> : with_reach<T, kLongestReach>;
    return runtime.described(streams(runtime, blur, output), "streams");
  }
  if constexpr (Blurring<T>::kHasWholeWeights) {
    return runtime.described(matrix_downsample(runtime, blur, output, workspace), "matrices");
  } else {
    return runtime.described(tiled_downsample<T>(runtime, blur, output), "tiles");
  }
}

}  // namespace

Implementations tuned_downsample() { return implement(AMASIA_FOR_ALL_LEVELS(plan_downsample)); }

}  // namespace amasia::cuda
