// Downsampling's pass down the columns, from the input to a Piece. 8-bit pixels are summed in 16-bit lanes.

#if defined(AMASIA_DOWN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_DOWN_INL
#undef AMASIA_DOWN_INL
#else
#define AMASIA_DOWN_INL
#endif

#include <algorithm>
#include <array>

#include "core/operations/downsample.hpp"
#include "openmp/downsample/piece-inl.hpp"
#include "openmp/downsample/upcoming-inl.hpp"
#include "openmp/runtime/pixels.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <class T>
class DownPass {
 public:
  DownPass(const Blur& blur, ImageView<const T> layout)
      : cols_(layout.size.cols),
        factor_(static_cast<std::size_t>(blur.factor)),
        radius_(static_cast<std::size_t>(blur.radius())),
        new_rows_(std::min(factor_, 2 * radius_ + 1)),
        row_count_((kChains - 1) * new_rows_ + 2 * radius_ + 1),
        upcoming_(layout, factor_, radius_, new_rows_) {
    std::ranges::transform(blur.weights, weights_.begin(), [](float weight) { return static_cast<Lane>(weight); });
  }

  /// What the cache must hold of each column: the rows of one piece, and those that the next one adds.
  [[nodiscard]] std::size_t bytes_in_column() const { return (row_count_ + kChains * new_rows_) * sizeof(T); }

  /// Begins a row of pieces at the kept row `top`, for the columns from `left` up to `right`.
  void start(ImageView<const T> input, std::size_t top, std::size_t left, std::size_t right) {
    const auto row = [&](std::size_t y) { return input.row(nearest(y, -static_cast<int>(radius_), input.size.rows)); };
    for (std::size_t i = 0, kept = 0; kept < kChains; ++kept) {
      const std::size_t end = kept + 1 < kChains ? i + new_rows_ : row_count_;
      for (std::size_t y = top + kept * factor_; i < end; ++i, ++y) rows_[i] = row(y);
    }
    left_ = left;
    blurred_ = (left - std::min(left, radius_)) / kLine * kLine;
    upcoming_.start(input.row(top), blurred_, std::min(right + radius_, cols_));
  }

  /// Fills the next piece along the row, for `outputs` kept columns from column `left` on.
  HWY_FLATTEN void fill(Piece& piece, std::size_t left, std::size_t outputs) {
    if (left > left_) keep_overlap(piece, left);
    const std::size_t cols = cols_;
    const std::size_t reach = (outputs - 1) * factor_ + radius_ + 1;
    std::size_t x = blurred_;
    const auto sums_at = [&](std::size_t col) { return piece.row(0) + static_cast<std::ptrdiff_t>(col - left); };
    if (cols < kStep) {
      upcoming_.keep_pace(cols);
      blur<1>(0, sums_at(0), [=](const T* from) AMASIA_INLINED { return load_first(Samples(), from, cols); });
    } else {
      const auto load = [](const T* from) AMASIA_INLINED { return hn::LoadU(Samples(), from); };
      const std::size_t end = std::min(left + reach, cols);
      for (; x + kWide * kStep <= end; x += kWide * kStep) {
        upcoming_.keep_pace(x + kWide * kStep);
        blur<kWide>(x, sums_at(x), load);
      }
      for (; x < end; x += kStep) {
        const std::size_t start = std::min(x, cols - kStep);
        upcoming_.keep_pace(start + kStep);
        blur<1>(start, sums_at(start), load);
      }
    }
    left_ = left;
    blurred_ = std::min(x, cols);
    for (std::size_t row = 0; row < kChains; ++row) repeat_borders(piece.row(row), reach);
  }

 private:
  using Lane = std::conditional_t<std::is_integral_v<T>, std::uint16_t, float>;
  using Lanes = hn::ScalableTag<Lane>;
  using Samples = hn::Rebind<T, Lanes>;
  static constexpr Floats kD{};
  static constexpr std::size_t kStep = kLanes<Lanes>;
  static constexpr std::size_t kLine = kCacheLine / sizeof(T);
  /// Vectors of a row at a time. Bytes fill half a vector, and their line may be evicted before the next half is read.
  static constexpr std::size_t kWide = std::is_integral_v<T> ? 2 : 1;
  static constexpr std::size_t kMostRows = kMostTaps + (kChains - 1) * kLargestFactor;

  /// `kVectors` of each row. `load(from)` reads the pixels of one. They are copied aside for all the taps that use
  /// them, which pays once for widening and for misalignment.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void blur(std::size_t x, float* to, const Load& load) const {
    std::array<std::array<hn::Vec<Lanes>, kVectors>, kMostRows> columns;
#pragma GCC unroll 2
    for (std::size_t row = 0, rows = row_count_; row < rows; ++row) {
      const T* from = rows_[row] + x;
      for (std::size_t i = 0; i < kVectors; ++i) {
        if constexpr (std::is_integral_v<T>) {
          columns[row][i] = hn::PromoteTo(Lanes(), load(from + i * kStep));
        } else {
          hwy::Prefetch(from + kLine);
          columns[row][i] = load(from + i * kStep);
        }
      }
    }
    for (std::size_t i = 0; i < kVectors; ++i) {
      const auto pixels = [&](std::size_t tap, std::size_t kept)
                              AMASIA_INLINED { return columns[kept * new_rows_ + tap][i]; };
      store(convolve(Lanes(), weights_.data(), radius_, pixels), to + i * kStep);
    }
  }

  HWY_INLINE static void store(const std::array<hn::Vec<Lanes>, kChains>& sums, float* to) {
    for (std::size_t row = 0; row < kChains; ++row, to += Piece::kPitch) {
      if constexpr (std::is_integral_v<T>) {
        const hn::Half<Lanes> half;
        hn::StoreU(hn::ConvertTo(kD, hn::PromoteTo(Ints(), hn::LowerHalf(half, sums[row]))), kD, to);
        hn::StoreU(hn::ConvertTo(kD, hn::PromoteTo(Ints(), hn::UpperHalf(half, sums[row]))), kD, to + kLanes<Floats>);
      } else {
        hn::StoreU(sums[row], kD, to);
      }
    }
  }

  /// Moves the sums that the next piece shares with this one to their new places.
  void keep_overlap(Piece& piece, std::size_t next_left) const {
    for (std::size_t row = 0; row < kChains; ++row) {
      float* const to = piece.row(row) - radius_;
      for (std::size_t i = 0; next_left + i < blurred_ + radius_; i += kLanes<Floats>) {
        hn::StoreU(hn::LoadU(kD, to + (next_left - left_) + i), kD, to + i);
      }
    }
  }

  HWY_INLINE void repeat_borders(float* sums, std::size_t reach) const {
    if (left_ == 0) {
      const auto first = hn::Set(kD, sums[0]);
      for (std::size_t i = 0; i < radius_; i += kLanes<Floats>) hn::Store(first, kD, sums - i - kLanes<Floats>);
    }
    const std::size_t inside = cols_ - left_;
    if (inside < reach) {
      const auto last = hn::Set(kD, sums[inside - 1]);
      for (std::size_t i = inside; i < reach; i += kLanes<Floats>) hn::StoreU(last, kD, sums + i);
    }
  }

  std::size_t cols_;
  std::size_t factor_;
  std::size_t radius_;
  std::size_t new_rows_;  ///< that each kept row adds. A narrow blur leaves rows out.
  std::size_t row_count_;
  std::array<Lane, kMostTaps> weights_{};
  std::array<const T*, kMostRows> rows_{};
  UpcomingRows<T> upcoming_;
  std::size_t left_ = 0;     ///< the piece's first kept column
  std::size_t blurred_ = 0;  ///< the column up to which it has sums
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
