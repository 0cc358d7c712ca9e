// Float downsampling by small factors, with both passes in one loop along four output rows. A step blurs a few vectors
// of columns downwards, and deals them into phases straight from the registers. The pass across follows a few vectors
// behind, so its arithmetic runs while the next rows come from memory.

#if defined(AMASIA_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_SWEEP_INL
#undef AMASIA_SWEEP_INL
#else
#define AMASIA_SWEEP_INL
#endif

#include <algorithm>
#include <array>
#include <utility>

#include "openmp/downsample/columns-inl.hpp"
#include "openmp/downsample/phases-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <std::size_t kFactor>
class Sweep {
 public:
  Sweep(const Blur& blur, ImageView<const float> layout, bool stream)
      : rows_(blur, kFactor, layout.stride),
        columns_(blur),
        radius_(static_cast<std::size_t>(blur.radius())),
        cols_(layout.size.cols),
        strip_cols_(round_up(RowCounts(blur).strip_cols<float>() / kFactor, kGroup)),
        ahead_(distance_to_prefetch(layout)),
        aligns_(is_worth_aligning(layout)),
        stream_(stream && kGroup % kLine == 0) {
    std::ranges::copy(blur.weights, weights_.begin());
    for (std::size_t col = 0; col < 2 * radius_ + kTaken; ++col) places_[col] = col % kFactor * kRoom + col / kFactor;
  }

  void make_rows(ImageView<const float> input, ImageView<float> output, Band rows) {
    for (std::size_t left = 0; left < output.size.cols; left += strip_cols_) {
      for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); y += kChains) {
        rows_.move_to(input, y * kFactor);
        const Size size{std::min(kChains, rows.end - y), std::min(strip_cols_, output.size.cols - left)};
        sweep(static_cast<std::ptrdiff_t>(left * kFactor - radius_), {&output(y, left), size, output.stride});
      }
    }
  }

 private:
  using Vector = hn::Vec<Floats>;
  static constexpr Floats kD{};
  static constexpr std::size_t kStep = kLanes<Floats>;
  static constexpr std::size_t kLine = kCacheLine / sizeof(float);
  // A step down takes this many vectors, which is this many columns of the input and of each phase.
  static constexpr std::size_t kVectors = std::max<std::size_t>(kFactor, 2);
  static constexpr std::ptrdiff_t kTaken = kVectors * kStep;
  static constexpr std::size_t kDealt = kVectors / kFactor * kStep;
  /// The output's columns in a step across.
  static constexpr std::size_t kGroup = 2 * kStep;
  /// A load waits if it spans two recent stores, so the pass across keeps this far from the newest.
  static constexpr std::size_t kLag = (kFactor == 1 ? 8 : 1) * kStep;
  /// After this many output columns, the phases go back to the start of their room. It stays in the first-level cache.
  static constexpr std::size_t kLap = 1024 / kFactor / kGroup * kGroup;
  static constexpr std::size_t kRoom = round_up(kLap + kLag + kMostTaps / kFactor + 2 * kDealt, kLine);
  static constexpr std::size_t kAlongRow = 4 * kLine;
  static constexpr std::size_t kPitch = kFactor * kRoom;

  /// To the rows of the next sweep. If rows share their sets of the second-level cache, it cannot hold those too.
  static std::size_t distance_to_prefetch(ImageView<const float> layout) {
    if (kFactor > 2 && layout.stride * sizeof(float) % (4 * kPage) == 0) return kAlongRow;
    return round_up(prefetch_distance(layout), kChains * kFactor * layout.stride);
  }

  /// `col` is the input column of the first output's first tap.
  HWY_FLATTEN void sweep(std::ptrdiff_t col, const ImageView<float> out) {
    // Steps begin at the image's edge, or just before it where that aligns them.
    const std::size_t early = aligns_ ? reinterpret_cast<std::uintptr_t>(rows_[0]) / sizeof(float) % kStep : 0;
    const std::size_t skipped = (static_cast<std::size_t>(col + kLargestRadius * kTaken) + early) % kTaken;
    const std::size_t reach = (skipped + 2 * radius_) / kFactor;
    std::size_t dealt = 0;
    for (col -= static_cast<std::ptrdiff_t>(skipped); col + kTaken <= 0; col += kTaken) dealt += kDealt;
    const std::size_t outside = dealt;  // these wait for the first column's sum
    std::size_t lap = 0;
    for (std::size_t x = 0; x < out.size.cols; x += kGroup) {
      if (x == lap + kLap) {
        start_lap(dealt - x);
        lap = x;
      }
      for (const std::size_t end = std::min(x + kGroup + kLag, out.size.cols) + reach; dealt < end; dealt += kDealt) {
        float* const to = &phases_[dealt - lap];
        if (std::cmp_less(col, cols_)) {
          blur_down(col, to);
        } else {
          repeat(to + (kFactor - 1) * kRoom - 1, to, kDealt);
        }
        col += kTaken;
      }
      if (x == 0 && outside > 0) repeat(&phases_[outside], phases_.data(), outside);
      if (out.size.cols - x > kStep) {
        store(blur_across<2>(&phases_[x - lap], &places_[skipped]), out, x);
      } else {
        store(blur_across<1>(&phases_[x - lap], &places_[skipped]), out, x);
      }
    }
  }

  HWY_INLINE void start_lap(std::size_t waiting) {
    for (std::size_t phase = 0; phase < kChains * kPitch; phase += kRoom) {
      for (std::size_t i = phase; i < phase + waiting; i += kStep)
        hn::Store(hn::Load(kD, &phases_[i + kLap]), kD, &phases_[i]);
    }
  }

  /// Sets `count` columns of every phase to one sum, in each row.
  HWY_INLINE static void repeat(const float* sum, float* to, std::size_t count) {
    for (std::size_t row = 0; row < kChains * kPitch; row += kPitch) {
      const Vector sums = hn::Set(kD, sum[row]);
      for (std::size_t i = 0; i < count; i += kStep) {
        for (std::size_t phase = 0; phase < kFactor; ++phase) hn::Store(sums, kD, to + row + phase * kRoom + i);
      }
    }
  }

  HWY_INLINE void blur_down(std::ptrdiff_t col, float* to) const {
    const bool is_inside = col >= 0 && std::cmp_less_equal(col + kTaken, cols_);
    const auto sums = is_inside ? sums_inside(col) : sums_at_border(col);
    for (std::size_t row = 0; row < kChains; ++row) {
      for (std::size_t i = 0; i < kVectors / kFactor; ++i) {
        const auto hands = deal<kFactor>(&sums[row][i * kFactor]);
        for (std::size_t phase = 0; phase < kFactor; ++phase)
          hn::Store(hands[phase], kD, to + row * kPitch + phase * kRoom + i * kStep);
      }
    }
  }

  [[nodiscard]] HWY_INLINE FloatSums<kVectors> sums_inside(std::ptrdiff_t col) const {
    return columns_.sums<kVectors>(
        kFactor, [&, ahead = ahead_](std::size_t row, std::size_t vector, bool is_late) AMASIA_INLINED {
          const float* from = rows_[row] + col + vector * kStep;
          if (is_late && vector * kStep % kLine == 0) prefetch(from + ahead);
          return load_once(kD, from);
        });
  }

  /// Each vector is moved into the image, and its sums are then moved back, with the outermost repeated.
  [[nodiscard]] HWY_INLINE FloatSums<kVectors> sums_at_border(std::ptrdiff_t col) const {
    const std::size_t count = std::min(cols_, kStep);
    const auto last_start = static_cast<std::ptrdiff_t>(cols_ - count);
    std::array<std::ptrdiff_t, kVectors> starts;
    for (std::size_t i = 0; i < kVectors; ++i)
      starts[i] = std::clamp<std::ptrdiff_t>(col + static_cast<std::ptrdiff_t>(i * kStep), 0, last_start);
    auto sums = columns_.sums<kVectors>(
        kFactor, [&, ahead = ahead_](std::size_t row, std::size_t vector, bool is_late) AMASIA_INLINED {
          const float* from = rows_[row] + starts[vector];
          if (is_late) prefetch(from + ahead);
          return load_up_to(kD, from, count);
        });
    const auto last_lane = hn::Set(Ints(), static_cast<int>(count) - 1);
    for (std::size_t i = 0; i < kVectors; ++i, col += kStep) {
      const auto wanted = hn::Iota(Ints(), static_cast<int>(col - starts[i]));
      const auto lanes = hn::IndicesFromVec(kD, hn::Clamp(wanted, hn::Zero(Ints()), last_lane));
      for (auto& row : sums) row[i] = hn::TableLookupLanes(row[i], lanes);
    }
    return sums;
  }

  /// The weights are symmetric, so two taps share a product.
  template <std::size_t kWide>
  HWY_INLINE FloatSums<kWide> blur_across(const float* phases, const std::size_t* places) const {
    const auto load = [](const float* tap, std::size_t i)
                          AMASIA_INLINED { return hn::LoadU(kD, tap + i / kWide * kPitch + i % kWide * kStep); };
    FloatSums<kWide> sums;
    for (std::size_t i = 0; i < kChains * kWide; ++i)
      sums[i / kWide][i % kWide] = hn::Mul(hn::Set(kD, weights_[radius_]), load(phases + places[radius_], i));
    for (std::size_t left = 0, right = 2 * radius_; left < right; ++left, --right) {
      const Vector weight = hn::Set(kD, weights_[left]);
      for (std::size_t i = 0; i < kChains * kWide; ++i) {
        const Vector pair = hn::Add(load(phases + places[left], i), load(phases + places[right], i));
        sums[i / kWide][i % kWide] = hn::MulAdd(weight, pair, sums[i / kWide][i % kWide]);
      }
    }
    return sums;
  }

  template <std::size_t kWide>
  HWY_INLINE void store(const FloatSums<kWide>& sums, const ImageView<float> out, std::size_t x) const {
    const std::size_t count = out.size.cols - x;
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kChains; ++row) {
      if (row >= out.size.rows) break;
      float* const to = &out(row, x);
      if (stream_ && count >= kGroup && reinterpret_cast<std::uintptr_t>(to) % kCacheLine == 0) {
        for (std::size_t i = 0; i < kWide; ++i) hn::Stream(sums[row][i], kD, to + i * kStep);
        continue;
      }
      for (std::size_t i = 0; i < kWide; ++i) {
        if (i * kStep % kLine == 0) prefetch(to + i * kStep + kAlongRow);
        store_up_to(sums[row][i], kD, to + i * kStep, count - i * kStep);
      }
    }
  }

  /// For each row, its phases one after another.
  alignas(64) std::array<float, kChains * kPitch> phases_{};
  InputRows<float> rows_;
  Columns<float> columns_;
  std::array<float, kMostTaps> weights_{};
  std::array<std::size_t, kMostTaps + kTaken> places_{};  ///< of each column in a row's phases
  std::size_t radius_;
  std::size_t cols_;
  std::size_t strip_cols_;  ///< of the output
  std::size_t ahead_;       ///< from a load to its prefetch
  bool aligns_;
  bool stream_;
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
