// The input rows that four rows of downsampling's output need.

#if defined(AMASIA_INPUT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_INPUT_ROWS_INL
#undef AMASIA_INPUT_ROWS_INL
#else
#define AMASIA_INPUT_ROWS_INL
#endif

#include <algorithm>
#include <array>

#include "openmp/downsample/piece-inl.hpp"
#include "openmp/runtime/pixels.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// From the first tap of the first kept row to the last tap of the last.
constexpr std::size_t rows_reached(std::size_t radius, std::size_t apart) {
  return (kChains - 1) * apart + 2 * radius + 1;
}

/// Whether one shift aligns the loads from every row, as NumPy's arrays need, and the rows are long enough to repay it.
template <class T>
bool is_worth_aligning(ImageView<const T> layout) {
  return layout.stride % kLanes<hn::ScalableTag<T>> == 0 && layout.size.cols * sizeof(T) >= kLongRowLines * kCacheLine;
}

struct RowCounts {
  std::size_t radius;
  std::size_t added;  ///< by each kept row. A narrow blur leaves rows out.
  std::size_t count;

  explicit RowCounts(const Blur& blur)
      : radius(static_cast<std::size_t>(blur.radius())),
        added(std::min(static_cast<std::size_t>(blur.factor), 2 * radius + 1)),
        count(rows_reached(radius, added)) {}

  /// A wide band is taken in strips, so that the second-level cache holds the input rows until their last use.
  template <class T>
  [[nodiscard]] std::size_t strip_cols() const {
    constexpr std::size_t kStripBytes = 384 * 1024;
    return kStripBytes / sizeof(T) / (count + kChains * added);
  }
};

/// Where each row starts, with the image's first and last row repeated.
template <class T>
class InputRows {
 public:
  /// The kept rows are `apart` in the list. If that is less than the factor, it leaves out the rows that no tap
  /// reaches.
  InputRows(const Blur& blur, std::size_t apart, std::size_t stride)
      : radius_(static_cast<std::size_t>(blur.radius())), count_(rows_reached(radius_, apart)) {
    for (std::size_t i = 0; i < count_; ++i) {
      below_[i] = i + std::min(i / apart, kChains - 1) * (static_cast<std::size_t>(blur.factor) - apart);
      offsets_[i] = below_[i] * stride;
    }
  }

  /// `top` is the first kept row.
  HWY_INLINE void move_to(ImageView<const T> input, std::size_t top) {
    const std::size_t radius = radius_;
    const std::size_t count = count_;
    if (top >= radius && top - radius + below_[count - 1] < input.size.rows) {
      const T* const first = input.row(top - radius);
      for (std::size_t i = 0; i < count; ++i) starts_[i] = first + offsets_[i];
    } else {
      for (std::size_t i = 0; i < count; ++i)
        starts_[i] = input.row(nearest(top + below_[i], -static_cast<int>(radius), input.size.rows));
    }
    starts_[count] = starts_[count - 1];
  }

  /// The row after the last is the last again.
  const T* operator[](std::size_t row) const { return starts_[row]; }

 private:
  std::size_t radius_;
  std::size_t count_;
  // How far each row is from the first, in rows and in samples.
  std::array<std::size_t, kMostRows> below_;
  std::array<std::size_t, kMostRows> offsets_;
  std::array<const T*, kMostRows + 1> starts_{};
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
