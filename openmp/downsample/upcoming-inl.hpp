// Prefetches the input rows that a later row of pieces adds. It goes along each in turn, since memory delivers
// neighbouring lines much faster than one line of each row.

#if defined(AMASIA_UPCOMING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_UPCOMING_INL
#undef AMASIA_UPCOMING_INL
#else
#define AMASIA_UPCOMING_INL
#endif

#include <algorithm>
#include <array>

#include "openmp/downsample/piece-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <class T>
class UpcomingRows {
 public:
  /// Each kept row adds the `new_rows` that end `radius` below it.
  UpcomingRows(ImageView<const T> layout, std::size_t factor, std::size_t radius, std::size_t new_rows)
      : count_(kChains * new_rows) {
    const std::size_t ahead = round_up(prefetch_distance(layout), kChains * factor * layout.stride);
    for (std::size_t i = 0; i < count_; ++i) {
      const std::size_t last = i / new_rows * factor + radius;
      offsets_[i] = ahead + last * layout.stride - (new_rows - 1 - i % new_rows) * layout.stride;
    }
  }

  /// For a row of pieces that reads the columns from `left` up to `right`.
  void start(const T* kept_row, std::size_t left, std::size_t right) {
    first_ = kept_row + left;
    width_ = right - left;
    paced_ = left;
    row_ = x_ = 0;
    // Short rows share their lines, so they are asked for as one run.
    if (const std::size_t span = offsets_[count_ - 1] - offsets_[0] + width_; span <= 2 * count_ * kLine) {
      for (std::size_t x = 0; x < span; x += kLine) prefetch(first_ + offsets_[0] + x);
      paced_ = right;
    }
  }

  /// Call it as the pieces reach column `col`. When they reach the last, every line has been asked for.
  HWY_INLINE void keep_pace(std::size_t col) {
    std::size_t row = row_;
    std::size_t x = x_;
    for (; paced_ < col; paced_ += kLine) {
      for (std::size_t i = 0; i < count_; ++i) {
        prefetch(first_ + offsets_[row] + x);
        x += kLine;
        if (x < width_) continue;
        x = 0;
        row = std::min(row + 1, count_ - 1);
      }
    }
    row_ = row;
    x_ = x;
  }

 private:
  static constexpr std::size_t kLine = kCacheLine / sizeof(T);

  std::size_t count_;
  std::array<std::size_t, kChains * kLargestFactor> offsets_{};  ///< from the first kept row of this row of pieces
  const T* first_ = nullptr;
  std::size_t width_ = 0;
  std::size_t paced_ = 0;  ///< the pieces' column that has been answered
  // The next line.
  std::size_t row_ = 0;
  std::size_t x_ = 0;
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
