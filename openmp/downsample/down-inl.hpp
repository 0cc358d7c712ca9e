// Downsampling's pass down the columns, from the input to a Piece.

#if defined(AMASIA_DOWN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_DOWN_INL
#undef AMASIA_DOWN_INL
#else
#define AMASIA_DOWN_INL
#endif

#include <algorithm>
#include <array>

#include "openmp/downsample/columns-inl.hpp"
#include "openmp/downsample/upcoming-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <class T>
class DownPass {
 public:
  DownPass(const Blur& blur, ImageView<const T> layout)
      : cols_(layout.size.cols),
        factor_(static_cast<std::size_t>(blur.factor)),
        rows_(blur),
        starts_(blur, rows_.added, layout.stride),
        columns_(blur),
        upcoming_(layout, factor_, rows_.radius, rows_.added),
        aligns_(is_worth_aligning(layout)) {}

  /// Begins a row of pieces at the kept row `top`, for the columns from `left` up to `right`.
  void start(ImageView<const T> input, std::size_t top, std::size_t left, std::size_t right) {
    const std::size_t radius = rows_.radius;
    starts_.move_to(input, top);
    left_ = left;
    blurred_ = (left - std::min(left, radius)) / kLine * kLine;
    upcoming_.start(input.row(top), blurred_, std::min(right + radius, cols_));
  }

  /// Fills the next piece along the row, for `outputs` kept columns from column `left` on.
  HWY_FLATTEN void fill(Piece<T>& piece, std::size_t left, std::size_t outputs) {
    if (left > left_) keep_overlap(piece, left);
    left_ = left;
    const std::size_t reach = (outputs - 1) * factor_ + rows_.radius + 1;
    if (cols_ >= kStep) {
      blur_up_to<Columns<T>::kMostVectors>(piece, left + reach);
    } else {
      upcoming_.keep_pace(cols_);
      columns_.template sum<1>(piece.row(0) - left,
                               [&, cols = cols_](std::size_t row, std::size_t /*vector*/)
                                   AMASIA_INLINED { return load_first(Samples(), starts_[row], cols); });
    }
    for (std::size_t row = 0; row < kChains; ++row) repeat_borders(piece.row(row), reach);
  }

 private:
  using Sum = ColumnSum<T>;
  using Sums = hn::ScalableTag<Sum>;
  using Samples = hn::ScalableTag<T>;
  static constexpr Sums kD{};
  static constexpr std::size_t kStep = kLanes<Samples>;
  static constexpr std::size_t kLine = kCacheLine / sizeof(T);
  /// Whether each load asks for a later line of its row. With narrower vectors, that costs more than it saves.
  static constexpr bool kLooksAlongRows = !std::is_integral_v<T> && kStep == kLine;
  static constexpr std::size_t kLinesAhead = 4;

  /// In steps of `kVectors`, or of as many as a row has.
  template <std::size_t kVectors>
  HWY_INLINE void blur_up_to(Piece<T>& piece, std::size_t end) {
    constexpr std::size_t kCols = kVectors * kStep;
    const std::size_t cols = cols_;
    if constexpr (kVectors > 1) {
      if (cols < kCols) {
        blur_up_to<kVectors - 1>(piece, end);
        return;
      }
    }
    std::size_t x = blurred_;
    while (x < std::min(end, cols)) {
      const std::size_t start = std::min(x, cols - kCols);
      upcoming_.keep_pace(start + kCols);
      Sum* const to = piece.row(0) + static_cast<std::ptrdiff_t>(start - left_);
      columns_.template sum<kVectors>(to, [&](std::size_t row, std::size_t vector) AMASIA_INLINED {
        const T* from = starts_[row] + start + vector * kStep;
        if constexpr (kLooksAlongRows) hwy::Prefetch(from + kLinesAhead * kLine);
        return hn::LoadU(Samples(), from);
      });
      x += kCols;
      if (aligns_) x -= reinterpret_cast<std::uintptr_t>(starts_[0] + x) / sizeof(T) % std::min(kCols, kLine);
    }
    blurred_ = std::min(x, cols);
  }

  /// Moves the sums that the next piece shares with this one to their new places.
  void keep_overlap(Piece<T>& piece, std::size_t next_left) const {
    for (std::size_t row = 0; row < kChains; ++row) {
      Sum* const to = piece.row(row) - rows_.radius;
      for (std::size_t i = 0; next_left + i < blurred_ + rows_.radius; i += kLanes<Sums>) {
        hn::StoreU(hn::LoadU(kD, to + (next_left - left_) + i), kD, to + i);
      }
    }
  }

  HWY_INLINE void repeat_borders(Sum* sums, std::size_t reach) const {
    if (left_ == 0) {
      const auto first = hn::Set(kD, sums[0]);
      for (std::size_t i = 0; i < rows_.radius; i += kLanes<Sums>) hn::Store(first, kD, sums - i - kLanes<Sums>);
    }
    const std::size_t inside = cols_ - left_;
    if (inside < reach) {
      const auto last = hn::Set(kD, sums[inside - 1]);
      for (std::size_t i = inside; i < reach; i += kLanes<Sums>) hn::StoreU(last, kD, sums + i);
    }
  }

  std::size_t cols_;
  std::size_t factor_;
  RowCounts rows_;
  InputRows<T> starts_;
  Columns<T> columns_;
  UpcomingRows<T> upcoming_;
  bool aligns_;              ///< by one short step
  std::size_t left_ = 0;     ///< the piece's first kept column
  std::size_t blurred_ = 0;  ///< the column up to which it has sums
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
