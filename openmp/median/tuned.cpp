// A thread walks down its band with the networks of core/kernels/median_networks.hpp, a vector of columns to each. It
// takes as many columns side by side as the second-level cache has room for. Bound by the rate of minima and maxima.
// Integers at aperture 3 are bound by memory instead, and keep no state between steps. See wide.hpp for wider squares.

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "amasia/median.hpp"
#include "core/kernels/median_math.hpp"
#include "core/kernels/median_networks.hpp"
#include "openmp/median/wide.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"
#include "openmp/runtime/thread_rooms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/median/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

template <class T>
using Samples = hn::ScalableTag<T>;
/// Floats become signed integers in the median's order.
template <class T>
using Key = std::conditional_t<std::is_integral_v<T>, T, std::int32_t>;
template <class T>
constexpr std::size_t kStep = kLanes<Samples<T>>;
template <class T>
constexpr std::size_t kLine = kCacheLine / sizeof(T);
constexpr std::size_t kStepRows = kMedianStepRows;
/// The first-level cache would hold the state of only short rows, which memory delivers slowly.
constexpr std::size_t kWalkBytes = 256 << 10;

/// How far ahead to prefetch, in each image. Long rows are often whole pages apart, and then compete for one set of the
/// first-level cache. The lines that are asked for early lie further along their rows, in other sets.
struct Lookahead {
  std::size_t input;
  std::size_t output;

  template <class T>
  Lookahead(ImageView<const T> in, ImageView<T> out, std::size_t step_rows) {
    const std::size_t skew = in.size.cols * sizeof(T) >= kPage ? 8 * kCacheLine / sizeof(T) : 0;
    input = round_up(prefetch_distance(in), step_rows * in.stride) + skew;
    output = round_up(prefetch_distance(out), step_rows * out.stride) + 2 * skew;
  }
};

/// As key_of_float(), less 2^31. Negative numbers have all but their sign flipped, and a NaN loses its sign.
template <class D>
HWY_INLINE auto load_keys(D d, const hn::TFromD<D>* from) {
  if constexpr (std::is_integral_v<hn::TFromD<D>>) {
    return load_once(d, from);
  } else {
    const hn::RebindToSigned<D> ints;
    const auto bits = hn::BitCast(ints, load_once(d, from));
    const auto magnitude = hn::And(bits, hn::Set(ints, INT32_MAX));
    return hn::IfThenElse(hn::Lt(bits, hn::Set(ints, INT32_MIN + 0x7F800001)), hn::Not(magnitude), magnitude);
  }
}

template <class D, class V>
HWY_INLINE hn::Vec<D> samples_of(D d, V keys) {
  if constexpr (std::is_integral_v<hn::TFromD<D>>) {
    return keys;
  } else {
    return hn::BitCast(d, hn::Xor(keys, hn::And(hn::BroadcastSignBit(keys), hn::Set(hn::DFromV<V>(), INT32_MAX))));
  }
}

template <class T>
HWY_INLINE void copy_samples(const T* from, T* to, std::size_t count) {
  copy_row(reinterpret_cast<const std::uint8_t*>(from), reinterpret_cast<std::uint8_t*>(to), count * sizeof(T));
}

template <Wire kA, Wire kB, Wire kLow, bool kGivesLow, class V>
HWY_INLINE bool order(V* wires) {
  wires[kLow] = hn::Min(wires[kA], wires[kB]);
  // Intel's cores take minima and maxima of the widest vectors on one port, and logic on two.
  constexpr bool kByLogic = kGivesLow && HWY_TARGET <= HWY_AVX3;
  wires[kLow + 1] = kByLogic ? hn::Xor3(wires[kA], wires[kB], wires[kLow]) : hn::Max(wires[kA], wires[kB]);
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
        order<kNetwork.comparators[kEach].a, kNetwork.comparators[kEach].b, kNetwork.low_of(kEach),
              kNetwork.comparators[kEach].gives_low>(wires)...};
  }(std::make_index_sequence<kNetwork.comparators.size>());
  [&]<std::size_t... kEach>(std::index_sequence<kEach...>) AMASIA_INLINED {
    (output(kEach, wires[kWire<kNetwork.outputs[kEach]>]), ...);
  }(std::make_index_sequence<kNetwork.outputs.size>());
}

template <class T, int kAperture>
class Walk {
 public:
  static constexpr std::size_t kState = MedianWalk(kAperture, 1).state_size();
  static constexpr std::size_t kMostCols = kWalkBytes / sizeof(T) / (kState + kAperture) / kLine<T> * kLine<T>;

  /// How many of a frame's columns it takes side by side.
  static std::size_t piece_of(std::size_t cols) {
    return round_up(ceil_div(cols, ceil_div(cols, kMostCols)), kLine<T>);
  }
  /// It is the same on every vector target.
  static std::size_t room_bytes(std::size_t cols) {
    return sizeof(T) * (piece_of(cols) * (kState + 1) + kMostRows * (piece_of(cols) + 2 * kLine<T>));
  }

  Walk(std::size_t piece, void* room)
      : states_(static_cast<Key<T>*>(room)), unwanted_(static_cast<T*>(room) + piece * kState) {
    for (std::size_t i = 0; i < kMostRows; ++i) copies_[i] = unwanted_ + piece + i * (piece + 2 * kLine<T>);
  }

  /// Filters `cols` columns from `left` on.
  void filter(ImageView<const T> in, ImageView<T> out, Band band, std::size_t left, std::size_t cols) {
    const std::size_t room = std::max(in.size.cols - left, kReach) - kReach;
    inner_begin_ = left == 0 ? kStep<T> : 0;
    inner_end_ = std::max(inner_begin_, std::min(room, cols) / kStep<T> * kStep<T>);
    for (std::size_t i = 0; i + 1 < kSide; ++i) fetch(in, std::max(band.begin + i, kReach) - kReach, left, cols, i);
    start(cols);
    const Lookahead ahead(in, out, kStepRows);
    for (std::size_t y = band.begin; y < band.end && !is_interrupted(); y += kStepRows) {
      std::array<T*, kStepRows> to;
      for (std::size_t i = 0; i < kStepRows; ++i) {
        fetch(in, y + kReach + i, left, cols, i);
        to[i] = y + i < band.end ? out.row(y + i) + left : unwanted_;
      }
      step(cols, to, ahead);
    }
  }

 private:
  using Keys = Samples<Key<T>>;
  using Levels = hn::Vec<Keys>;
  static constexpr std::size_t kSide = kAperture;
  static constexpr std::size_t kReach = kSide / 2;
  static constexpr std::size_t kMostRows = std::max(kSide - 1, kStepRows);

  /// Notes where a row is. The vectors that reach beyond the image read a copy, which has the border.
  HWY_INLINE void fetch(ImageView<const T> in, std::size_t y, std::size_t left, std::size_t cols, std::size_t place) {
    const T* row = rows_[place] = in.row(std::min(y, in.size.rows - 1)) + left;
    T* own = copies_[place] + kLine<T>;
    const std::size_t inside = in.size.cols - left;
    if (left == 0) {
      copy_samples(row, own, std::min(inside, kStep<T> + kReach));
      std::fill_n(own - kReach, kReach, row[0]);
    }
    if (inner_end_ < cols) {
      const std::size_t count = std::min(inside, cols + kReach) + kReach - inner_end_;
      copy_samples(row + inner_end_ - kReach, own + inner_end_ - kReach, count);
    }
    if (inside < cols + kReach) std::fill_n(own + inside, kReach, row[inside - 1]);
  }

  /// The network's inputs for the vector of columns from `x` on.
  template <std::size_t kRows>
  [[nodiscard]] HWY_INLINE auto pixels_at(std::size_t x) const {
    const bool is_inner = x >= inner_begin_ && x < inner_end_;
    std::array<const T*, kRows> rows;
    for (std::size_t i = 0; i < kRows; ++i) rows[i] = (is_inner ? rows_[i] : copies_[i] + kLine<T>)+x - kReach;
    return [rows](std::size_t input)
               AMASIA_INLINED { return load_keys(Samples<T>(), rows[input / kSide] + input % kSide); };
  }

  HWY_NOINLINE void start(std::size_t cols) {
    for (std::size_t x = 0; x < cols; x += kStep<T>) {
      run<kMedianStart<kAperture, 1>>(pixels_at<kSide - 1>(x), [&](std::size_t i, Levels levels) AMASIA_INLINED {
        hn::Store(levels, Keys(), states_ + x * kState + i * kStep<T>);
      });
    }
  }

  /// It uses the images in place, so that waiting for memory overlaps the arithmetic.
  HWY_NOINLINE void step(std::size_t cols, const std::array<T*, kStepRows> to, Lookahead ahead) {
    for (std::size_t x = 0; x < cols; x += kStep<T>) {
      for (std::size_t i = 0; i < kStepRows; ++i) {
        prefetch(rows_[i] + ahead.input + x);
        prefetch(to[i] + ahead.output + x);
      }
      Key<T>* state = states_ + x * kState;
      const auto pixels = pixels_at<kStepRows>(x);
      Levels medians[kStepRows];
      run<kMedianStep<kAperture, 1>>(
          [&](std::size_t i)
              AMASIA_INLINED { return i < kState ? hn::Load(Keys(), state + i * kStep<T>) : pixels(i - kState); },
          [&](std::size_t i, Levels levels) AMASIA_INLINED {
            if (i < kState) hn::Store(levels, Keys(), state + i * kStep<T>);
            if (i >= kState) medians[i - kState] = levels;
          });
      for (std::size_t i = 0; i < kStepRows; ++i)
        store_up_to(samples_of(Samples<T>(), medians[i]), Samples<T>(), to[i] + x, cols - x);
    }
  }

  // Lanes past the last column work on whatever these hold, and are never stored.
  Key<T>* states_;
  T* unwanted_;  ///< takes the rows past a band's end
  std::array<T*, kMostRows> copies_;
  std::array<const T*, kMostRows> rows_;
  // The columns whose vectors are read in place.
  std::size_t inner_begin_;
  std::size_t inner_end_;
};

template <class T, int kAperture>
void walk_band(BatchView<const T> input, BatchView<T> output, Band band, void* room) {
  const Size size = input.size.frame;
  const std::size_t piece = Walk<T, kAperture>::piece_of(size.cols);
  Walk<T, kAperture> walk(piece, room);
  for_each_frame(band, size.rows, [&](std::size_t frame, Band rows) HWY_ATTR {
    for (std::size_t left = 0; left < size.cols; left += piece)
      walk.filter(input.frame(frame), output.frame(frame), rows, left, std::min(piece, size.cols - left));
  });
}

/// The input rows of one step at aperture 3.
template <class T>
class SmallSquares {
 public:
  HWY_INLINE SmallSquares(ImageView<const T> image, std::size_t y) {
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i] = image.row(nearest(y + i, -1, image.size.rows));
  }

  /// The medians of a vector of columns from `x` on, in each row. Their neighbours begin at `left` and `right`.
  template <class D>
  HWY_INLINE void filter(D d, std::size_t left, std::size_t x, std::size_t right, hn::Vec<D>* medians) const {
    constexpr std::size_t kState = Walk<T, 3>::kState;
    const auto pixels = [&](std::size_t i)
                            AMASIA_INLINED { return load_keys(d, rows_[i / 3] + std::array{left, x, right}[i % 3]); };
    using Keys = decltype(pixels(0));
    Keys state[kState];
    run<kMedianStart<3, 1>>(pixels, [&](std::size_t i, Keys levels) AMASIA_INLINED { state[i] = levels; });
    run<kMedianStep<3, 1>>([&](std::size_t i) AMASIA_INLINED { return i < kState ? state[i] : pixels(i - kState + 6); },
                           [&](std::size_t i, Keys levels) AMASIA_INLINED {
                             if (i >= kState) medians[i - kState] = samples_of(d, levels);
                           });
  }

  [[nodiscard]] const T* row(std::size_t index) const { return rows_[index]; }

 private:
  std::array<const T*, kStepRows + 2> rows_;
};

/// For the step at column `x`. Narrow vectors need only one line a step. Memory is faster if those are neighbours.
template <class T>
HWY_INLINE void prefetch_two_rows(const T* upper, const T* lower, std::size_t x, std::size_t cols) {
  if constexpr (kStep<T> < kLine<T>) {
    prefetch((2 * x < cols ? upper : lower - cols) + 2 * x);
  } else {
    prefetch(upper + x);
    prefetch(lower + x);
  }
}

/// For rows with at least a vector of inner pixels. It keeps only two of a step's rows: with all four, rows that are
/// whole pages apart would overfill a set of the first-level cache.
template <class T>
HWY_NOINLINE void filter_small_squares(ImageView<const T> in, ImageView<T> out, Band rows) {
  const std::size_t last = in.size.cols - 1;
  const Lookahead ahead(in, out, 2);
  for (std::size_t y = rows.begin; y < rows.end; y += 2) {
    const SmallSquares<T> squares(in, y);
    T* const upper = out.row(y);
    T* const lower = out.row(std::min(y + 1, rows.end - 1));
    const auto write = [&]<class D>(D d, std::size_t left, std::size_t x, std::size_t right) AMASIA_INLINED {
      hn::Vec<D> medians[kStepRows];
      squares.filter(d, left, x, right, medians);
      // Upwards, since a row past the band's end stands for its last row.
      hn::StoreU(medians[1], d, lower + x);
      hn::StoreU(medians[0], d, upper + x);
    };
    write(hn::CappedTag<T, 1>(), 0, 0, 1);
    for (std::size_t next = 1; next < last;
         next += kStep<T> - reinterpret_cast<std::uintptr_t>(upper + next) / sizeof(T) % kStep<T>) {
      prefetch_two_rows(squares.row(2) + ahead.input, squares.row(3) + ahead.input, next, in.size.cols);
      prefetch_two_rows<T>(upper + ahead.output, lower + ahead.output, next, in.size.cols);
      const std::size_t x = std::min(next, last - kStep<T>);
      write(Samples<T>(), x - 1, x, x + 1);
    }
    write(hn::CappedTag<T, 1>(), last - 1, last, last);
  }
}

template <class T>
void median_band(int aperture, BatchView<const T> input, BatchView<T> output, Band band, void* room) {
  // Floats walk, so that each becomes a key half as often.
  if (std::is_integral_v<T> && aperture == 3 && input.size.frame.cols >= kStep<T> + 2) {
    for_each_frame(band, input.size.frame.rows, [&](std::size_t frame, Band rows) {
      filter_small_squares(input.frame(frame), output.frame(frame), rows);
    });
    return;
  }
  if (aperture == 3) walk_band<T, 3>(input, output, band, room);
  if (aperture == 5) walk_band<T, 5>(input, output, band, room);
  if (aperture == 7) walk_band<T, 7>(input, output, band, room);
}

// Highway cannot export a template.
auto band_filters() { return std::tuple(AMASIA_FOR_ALL_LEVELS(&median_band)); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(band_filters);

template <class T>
Pipeline plan_median(Runtime& runtime, const Median& median, BatchOf<T> size, Workspace& workspace) {
  if (median.aperture > kWidestNetwork) return wide_median(runtime, median.aperture, size, workspace);
  using HWY_NAMESPACE::Walk;
  const std::array room_bytes = {Walk<T, 3>::room_bytes, Walk<T, 5>::room_bytes, Walk<T, 7>::room_bytes};
  const std::size_t rows = size.frames * size.frame.rows;
  const ThreadRooms rooms(workspace, runtime.team(), rows,
                          room_bytes.at(static_cast<std::size_t>(median.aperture / 2 - 1))(size.frame.cols));
  const auto filter = std::get<decltype(&HWY_NAMESPACE::median_band<T>)>(HWY_DYNAMIC_DISPATCH(band_filters)());
  return {{"median", [=, team = runtime.team()](const Operands& images) {
             team.share(rows, [&](Band band) {
               filter(median.aperture, batch_of<const T>(images.input()), batch_of<T>(images.output()), band,
                      rooms.of(band));
             });
           }}};
}

}  // namespace

Implementations tuned_median() { return vectorized(implement(AMASIA_FOR_ALL_LEVELS(plan_median))); }

}  // namespace amasia::openmp
#endif
