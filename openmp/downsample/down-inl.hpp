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
        row_count_((kChains - 1) * new_rows_ + 2 * radius_ + 1) {
    std::ranges::transform(blur.weights, weights_.begin(), [](float weight) { return static_cast<Lane>(weight); });
    const std::size_t ahead = round_up(prefetch_distance(layout), kChains * factor_ * layout.stride);
    for (std::size_t kept = 0; kept < kChains; ++kept) {
      for (std::size_t i = 0; i < new_rows_; ++i) {
        upcoming_[kept * new_rows_ + i] = ahead + (kept * factor_ + radius_ - i) * layout.stride;
      }
    }
  }

  /// What the cache must hold of each column: the rows of one piece, and those that the next one adds.
  [[nodiscard]] std::size_t bytes_in_column() const { return (row_count_ + kChains * new_rows_) * sizeof(T); }

  /// Begins a row of pieces, whose first kept pixel is at row `top` and column `left`.
  void start(ImageView<const T> input, std::size_t top, std::size_t left) {
    const auto row = [&](std::size_t y) { return input.row(nearest(y, -static_cast<int>(radius_), input.size.rows)); };
    for (std::size_t i = 0, kept = 0; kept < kChains; ++kept) {
      const std::size_t end = kept + 1 < kChains ? i + new_rows_ : row_count_;
      for (std::size_t y = top + kept * factor_; i < end; ++i, ++y) rows_[i] = row(y);
    }
    first_kept_row_ = input.row(top);
    left_ = left;
    blurred_ = (left - std::min(left, radius_)) / kLine * kLine;
  }

  /// Fills the next piece along the row, for `outputs` kept columns from column `left` on.
  HWY_FLATTEN void fill(Piece& piece, std::size_t left, std::size_t outputs) {
    if (left > left_) keep_overlap(piece, left);
    const std::size_t cols = cols_;
    const std::size_t reach = (outputs - 1) * factor_ + radius_ + 1;
    std::size_t x = blurred_;
    if (cols < kStep) {
      prefetch_upcoming(0);
      blur_vector(0, piece.row(0), [=](const T* from) AMASIA_INLINED { return load_first(Samples(), from, cols); });
    } else {
      for (const std::size_t end = std::min(left + reach, cols); x < end; x += kStep) {
        if (x % kLine == 0) prefetch_upcoming(x);
        const std::size_t start = std::min(x, cols - kStep);
        blur_vector(start, piece.row(0) + static_cast<std::ptrdiff_t>(start - left),
                    [](const T* from) AMASIA_INLINED { return hn::LoadU(Samples(), from); });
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
  static constexpr std::size_t kMostRows = kMostTaps + (kChains - 1) * kLargestFactor;

  HWY_INLINE void prefetch_upcoming(std::size_t x) const {
    for (std::size_t i = 0; i < kChains * new_rows_; ++i) prefetch(first_kept_row_ + upcoming_[i] + x);
  }

  /// One vector of each row. `load(from)` reads its pixels. They are copied aside for all the taps that use them, which
  /// pays once for widening, for misalignment, and for rows that evict each other from the cache.
  template <class Load>
  HWY_INLINE void blur_vector(std::size_t x, float* to, const Load& load) const {
    std::array<hn::Vec<Lanes>, kMostRows> column;
#pragma GCC unroll 4
    for (std::size_t row = 0, rows = row_count_; row < rows; ++row) {
      if constexpr (std::is_integral_v<T>) {
        column[row] = hn::PromoteTo(Lanes(), load(rows_[row] + x));
      } else {
        hwy::Prefetch(rows_[row] + x + kLine);
        column[row] = load(rows_[row] + x);
      }
    }
    const auto sums =
        convolve(Lanes(), weights_.data(), radius_,
                 [&](std::size_t tap, std::size_t kept) AMASIA_INLINED { return column[kept * new_rows_ + tap]; });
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
  const T* first_kept_row_ = nullptr;
  /// From that row to those which a piece further down adds.
  std::array<std::size_t, kChains * kLargestFactor> upcoming_{};
  std::size_t left_ = 0;     ///< the piece's first kept column
  std::size_t blurred_ = 0;  ///< the column up to which it has sums
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
