// A thread walks down its band with the networks of core/kernels/median_networks.hpp, a vector of columns to each. It
// takes as many columns side by side as the first-level cache has room for. Bound by the rate of minima and maxima.
// Aperture 3 is bound by memory instead, so it copies nothing and keeps no state between its steps.

#include <algorithm>
#include <array>
#include <utility>

#include "amasia/median.hpp"
#include "core/kernels/median_networks.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/median/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

using Levels = hn::Vec<Bytes>;
constexpr std::size_t kStep = kLanes<Bytes>;
constexpr std::size_t kStepRows = kMedianStepRows;
constexpr std::size_t kCacheBytes = 28 << 10;

template <Wire kA, Wire kB, Wire kLow, class V>
HWY_INLINE bool order(V* wires) {
  wires[kLow] = hn::Min(wires[kA], wires[kB]);
  wires[kLow + 1] = hn::Max(wires[kA], wires[kB]);
  return true;
}

/// Calls `input(i)` for each input, and `output(i, levels)` for each output. The compiler drops unused results.
template <const Network& kNetwork, class Input, class Output>
HWY_INLINE void run(const Input& input, const Output& output) {
  decltype(input(0)) wires[kNetwork.wires()];
  [&]<std::size_t... kEach>(std::index_sequence<kEach...>)
      AMASIA_INLINED { ((wires[kEach] = input(kEach)), ...); }(std::make_index_sequence<kNetwork.inputs>());
  [&]<std::size_t... kEach>(std::index_sequence<kEach...>) AMASIA_INLINED {
    // Clang limits the length of a fold, but not of a list.
    [[maybe_unused]] const bool done[] = {
        order<kNetwork.comparators[kEach].a, kNetwork.comparators[kEach].b, kNetwork.low_of(kEach)>(wires)...};
  }(std::make_index_sequence<kNetwork.comparators.size>());
  [&]<std::size_t... kEach>(std::index_sequence<kEach...>) AMASIA_INLINED {
    (output(kEach, wires[kWire<kNetwork.outputs[kEach]>]), ...);
  }(std::make_index_sequence<kNetwork.outputs.size>());
}

template <int kAperture>
class Walk {
 public:
  static constexpr std::size_t kState = MedianWalk(kAperture, 1).state_size();
  static constexpr std::size_t kMostCols = kCacheBytes / (kState + 2 * kStepRows) / kCacheLine * kCacheLine;

  /// Filters `cols` columns from `left` on.
  void filter(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out, Band band, std::size_t left,
              std::size_t cols, bool stream) {
    for (std::size_t i = 0; i + 1 < kSide; ++i) fetch(in, std::max(band.begin + i, kReach) - kReach, left, cols, i);
    start(cols);
    for (std::size_t y = band.begin; y < band.end; y += kStepRows) {
      for (std::size_t i = 0; i < kStepRows; ++i) fetch(in, y + kReach + i, left, cols, i);
      step(cols, in.row(std::min(y + kReach + kStepRows, in.size.rows - 1)) + left, in.stride);
      for (std::size_t i = 0; i < std::min(kStepRows, band.end - y); ++i) {
        write_vectors(Bytes(), out.row(y + i) + left, cols, kStepRows * out.stride, stream,
                      [row = medians_[i]](std::size_t x, std::size_t)
                          AMASIA_INLINED { return hn::LoadU(Bytes(), row + x); });
      }
    }
  }

 private:
  static constexpr std::size_t kSide = kAperture;
  static constexpr std::size_t kReach = kSide / 2;

  /// Copies a part of a row, with its borders, so that no vector needs to test for them.
  HWY_INLINE void fetch(ImageView<const std::uint8_t> in, std::size_t y, std::size_t left, std::size_t cols,
                        std::size_t place) {
    const std::uint8_t* row = in.row(std::min(y, in.size.rows - 1));
    std::uint8_t* own = rows_[place] + kCacheLine;
    copy_row(row + left, own, cols);
    for (std::size_t i = 1; i <= kReach; ++i) {
      *(own - i) = row[std::max(left, i) - i];
      own[cols - 1 + i] = row[std::min(left + cols + i, in.size.cols) - 1];
    }
  }

  [[nodiscard]] HWY_INLINE Levels pixels_at(std::size_t x, std::size_t input) const {
    return hn::LoadU(Bytes(), rows_[input / kSide] + kCacheLine + x - kReach + input % kSide);
  }

  HWY_NOINLINE void start(std::size_t cols) {
    for (std::size_t x = 0; x < cols; x += kStep) {
      run<kMedianStart<kAperture, 1>>([&](std::size_t i) AMASIA_INLINED { return pixels_at(x, i); },
                                      [&](std::size_t i, Levels levels) AMASIA_INLINED {
                                        hn::Store(levels, Bytes(), states_ + x * kState + i * kStep);
                                      });
    }
  }

  /// `upcoming` is the first row of the next step.
  HWY_NOINLINE void step(std::size_t cols, const std::uint8_t* upcoming, std::size_t stride) {
    for (std::size_t x = 0; x < cols; x += kStep) {
      for (std::size_t i = 0; i < kStepRows; ++i) prefetch(upcoming + i * stride + x);
      std::uint8_t* state = states_ + x * kState;
      run<kMedianStep<kAperture, 1>>(
          [&](std::size_t i)
              AMASIA_INLINED { return i < kState ? hn::Load(Bytes(), state + i * kStep) : pixels_at(x, i - kState); },
          [&](std::size_t i, Levels levels) AMASIA_INLINED {
            hn::Store(levels, Bytes(), i < kState ? state + i * kStep : medians_[i - kState] + x);
          });
    }
  }

  // Lanes past the last column work on whatever these hold, and are never stored.
  alignas(kCacheLine) std::uint8_t rows_[std::max(kSide - 1, kStepRows)][kMostCols + 2 * kCacheLine];
  alignas(kCacheLine) std::uint8_t states_[kMostCols * kState];
  alignas(kCacheLine) std::uint8_t medians_[kStepRows][kMostCols + kCacheLine];
};

template <int kAperture>
void walk_band(BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, Band band, bool stream) {
  Walk<kAperture> walk;
  const Size size = input.size.frame;
  const std::size_t piece = round_up(ceil_div(size.cols, ceil_div(size.cols, Walk<kAperture>::kMostCols)), kCacheLine);
  for_each_frame(band, size.rows, [&](std::size_t frame, Band rows) HWY_ATTR {
    for (std::size_t left = 0; left < size.cols; left += piece)
      walk.filter(input.frame(frame), output.frame(frame), rows, left, std::min(piece, size.cols - left), stream);
  });
  hwy::FlushStream();
}

/// The input rows and the output rows of one step at aperture 3.
struct SmallStep {
  std::array<const std::uint8_t*, kStepRows + 2> in;
  std::array<std::uint8_t*, kStepRows> out;

  /// A vector of columns from `x` on. Their neighbours begin at `left` and `right`.
  template <class D>
  HWY_INLINE void filter(D d, std::size_t left, std::size_t x, std::size_t right) const {
    constexpr std::size_t kState = Walk<3>::kState;
    const auto pixels = [&](std::size_t i)
                            AMASIA_INLINED { return hn::LoadU(d, in[i / 3] + std::array{left, x, right}[i % 3]); };
    hn::Vec<D> state[kState];
    hn::Vec<D> medians[kStepRows];
    run<kMedianStart<3, 1>>(pixels, [&](std::size_t i, hn::Vec<D> levels) AMASIA_INLINED { state[i] = levels; });
    run<kMedianStep<3, 1>>([&](std::size_t i) AMASIA_INLINED { return i < kState ? state[i] : pixels(i - kState + 6); },
                           [&](std::size_t i, hn::Vec<D> levels) AMASIA_INLINED {
                             if (i >= kState) medians[i - kState] = levels;
                           });
    // Upwards, since the rows past a band's end stand for its last row.
    for (std::size_t i = kStepRows; i-- > 0;) hn::StoreU(medians[i], d, out[i] + x);
  }
};

/// For rows with at least a vector of inner pixels.
HWY_NOINLINE void filter_small_squares(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out, Band rows) {
  const hn::CappedTag<std::uint8_t, 1> one;
  const std::size_t last = in.size.cols - 1;
  const std::size_t input_ahead = round_up(prefetch_distance(in), kStepRows * in.stride);
  const std::size_t output_ahead = round_up(prefetch_distance(out), kStepRows * out.stride);
  for (std::size_t y = rows.begin; y < rows.end; y += kStepRows) {
    SmallStep step;
    for (std::size_t i = 0; i < step.in.size(); ++i) step.in[i] = in.row(nearest(y + i, -1, in.size.rows));
    for (std::size_t i = 0; i < kStepRows; ++i) step.out[i] = out.row(std::min(y + i, rows.end - 1));
    step.filter(one, 0, 0, 1);
    for (std::size_t next = 1; next < last;
         next += kStep - reinterpret_cast<std::uintptr_t>(step.out[0] + next) % kStep) {
      const std::size_t x = std::min(next, last - kStep);
      for (std::size_t i = 0; i < kStepRows; ++i) {
        prefetch(step.in[i + 2] + input_ahead + next);
        prefetch(step.out[i] + output_ahead + next);
      }
      step.filter(Bytes(), x - 1, x, x + 1);
    }
    step.filter(one, last - 1, last, last);
  }
}

void median_band(int aperture, BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, Band band,
                 bool stream) {
  if (aperture == 3 && input.size.frame.cols >= kStep + 2) {
    for_each_frame(band, input.size.frame.rows, [&](std::size_t frame, Band rows) {
      filter_small_squares(input.frame(frame), output.frame(frame), rows);
    });
    return;
  }
  if (aperture == 3) walk_band<3>(input, output, band, stream);
  if (aperture == 5) walk_band<5>(input, output, band, stream);
  if (aperture == 7) walk_band<7>(input, output, band, stream);
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(median_band);

Pipeline plan_median(Runtime& runtime, const Median& median, BatchSize size) {
  return {{"median", [=, team = runtime.team(), stream = runtime.should_stream(size.pixels())](const Operands& images) {
             team.share(size.frames * size.frame.rows, [&](Band band) {
               HWY_DYNAMIC_DISPATCH(median_band)(median.aperture, batch_of<const std::uint8_t>(images.input),
                                                 batch_of<std::uint8_t>(images.output), band, stream);
             });
           }}};
}

}  // namespace

Implementations tuned_median() { return vectorized(implement(plan_median)); }

}  // namespace amasia::openmp
#endif
