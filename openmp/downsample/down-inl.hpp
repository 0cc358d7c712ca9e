// Downsampling's pass down the columns, from the input to a Piece.

#if defined(AMASIA_DOWN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_DOWN_INL
#undef AMASIA_DOWN_INL
#else
#define AMASIA_DOWN_INL
#endif

#include <algorithm>
#include <utility>

#include "openmp/downsample/input_rows.hpp"
#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <class Arithmetic>
class DownPass {
 public:
  using T = typename Arithmetic::Sample;
  using Sum = typename Arithmetic::Sum;

  DownPass(const Blur& blur, ImageView<const T> layout)
      : arithmetic_(blur),
        counts_(blur),
        cols_(layout.size.cols),
        is_long_(cols_ >= kLongRowLines * kLine),
        aligns_(is_long_ && layout.stride % kStep == 0) {}

  /// Begins a row of pieces at the column `left`.
  void start(std::size_t left) {
    left_ = left;
    blurred_ = (left - std::min(left, counts_.radius)) / kLine * kLine;
  }

  /// Fills the next piece along the row. Its kept columns go from `left` to `last`.
  HWY_NOINLINE void fill(Piece<Sum>& piece, InputRows<T>& rows, std::size_t left, std::size_t last) {
    if (left > left_) keep_overlap(piece, left);
    left_ = left;
    const std::size_t end = last + counts_.radius + 1;
    if (Arithmetic::kIsBoundByLoads && counts_.all > kManyRows && is_long_) {
      blur_up_to<true>(end, rows, piece.row(0));
    } else {
      blur_up_to<false>(end, rows, piece.row(0));
    }
    for (std::size_t row = 0; row < kKeptRows; ++row) repeat_borders(piece.row(row), end - left);
  }

 private:
  using Sums = hn::ScalableTag<Sum>;
  using Samples = typename Arithmetic::Loaded;
  static constexpr Sums kD{};
  static constexpr std::size_t kStep = kLanes<Samples>;
  static constexpr std::size_t kLine = kCacheLine / sizeof(T);
  static constexpr std::size_t kManyRows = 32;  ///< too many for the processor to foresee their loads

  /// With `kPrefetches`, each load asks for a later line of its row.
  template <bool kPrefetches>
  HWY_INLINE void blur_up_to(std::size_t end, InputRows<T>& rows, Sum* sums) {
    constexpr std::size_t kVectors = Arithmetic::kMostVectors;
    constexpr std::size_t kCols = kVectors * kStep;
    // A store of a vector may change any member, as far as the compiler knows.
    const RowCounts counts = counts_;
    const std::size_t cols = cols_;
    const auto place = [sums, left = left_](std::size_t x) { return sums + static_cast<std::ptrdiff_t>(x - left); };

    std::size_t x = blurred_;
    // One short step aligns the loads from every row, as NumPy's arrays need.
    std::size_t excess =
        aligns_ ? reinterpret_cast<std::uintptr_t>(rows[0] + x) / sizeof(T) % std::min(kCols, kLine) : 0;
    for (; x < end && x + kCols <= cols; x += kCols - std::exchange(excess, 0))
      blur<kVectors, kPrefetches>(counts, rows, x, kStep, place(x));
    for (; x < end && x < cols; x += kStep) {
      const std::size_t start = cols >= kStep ? std::min(x, cols - kStep) : 0;  // a row's last vector overlaps
      cols >= kStep ? blur<1>(counts, rows, start, kStep, place(start)) : blur<1>(counts, rows, 0, cols, place(0));
    }
    blurred_ = std::min(x, cols);
  }

  /// The columns from `x` on. It reads `lanes` of each vector.
  template <std::size_t kVectors, bool kPrefetches = false>
  HWY_INLINE void blur(RowCounts counts, InputRows<T>& rows, std::size_t x, std::size_t lanes, Sum* to) {
    const auto load = [&](std::size_t row, std::size_t vector) AMASIA_INLINED {
      const T* const from = rows[row] + x + vector * kStep;
      if (kPrefetches && vector * kStep % kLine == 0) hwy::Prefetch(from + 4 * kLine);
      return load_up_to(Samples(), from, lanes);
    };
    rows.keep_pace(kVectors * kStep);
    arithmetic_.template sum_down<kVectors>(counts, load, to);
  }

  /// Moves the sums that the next piece shares with this one to their new places.
  HWY_INLINE void keep_overlap(Piece<Sum>& piece, std::size_t next_left) const {
    for (std::size_t row = 0; row < kKeptRows; ++row) {
      Sum* const to = piece.row(row) - counts_.radius;
      for (std::size_t i = 0; next_left + i < blurred_ + counts_.radius; i += kLanes<Sums>)
        hn::StoreU(hn::LoadU(kD, to + (next_left - left_) + i), kD, to + i);
    }
  }

  HWY_INLINE void repeat_borders(Sum* sums, std::size_t reach) const {
    if (left_ == 0) {
      const auto first = hn::Set(kD, sums[0]);
      for (std::size_t i = 0; i < counts_.radius; i += kLanes<Sums>) hn::Store(first, kD, sums - i - kLanes<Sums>);
    }
    if (const std::size_t inside = cols_ - left_; inside < reach) {
      const auto last = hn::Set(kD, sums[inside - 1]);
      for (std::size_t i = inside; i < reach; i += kLanes<Sums>) hn::StoreU(last, kD, sums + i);
    }
  }

  Arithmetic arithmetic_;
  RowCounts counts_;
  std::size_t cols_;
  bool is_long_;
  bool aligns_;
  std::size_t left_ = 0;     ///< the piece's first kept column
  std::size_t blurred_ = 0;  ///< the column up to which it has sums
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
