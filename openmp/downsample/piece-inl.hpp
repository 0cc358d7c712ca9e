// What downsampling's two passes share.

#if defined(AMASIA_PIECE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_PIECE_INL
#undef AMASIA_PIECE_INL
#else
#define AMASIA_PIECE_INL
#endif

#include <array>

#include "core/kernels/blur.hpp"
#include "core/operations/downsample.hpp"
#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// Vectors in flight, which hide the latency of the sums and share each weight. A piece has as many output rows.
inline constexpr std::size_t kChains = 4;
inline constexpr std::size_t kMostTaps = 2 * kLargestRadius + 1;
/// Of the input, for one piece.
inline constexpr std::size_t kMostRows = kMostTaps + (kChains - 1) * kLargestFactor;

/// An 8-bit image's sums are of its levels less 128, which makes them fit.
template <class T>
using ColumnSum = std::conditional_t<std::is_integral_v<T>, std::int16_t, float>;

/// A piece of the image between the passes: blurred downwards at the kept rows, but still with every column.
template <class T>
class Piece {
 public:
  using Sum = ColumnSum<T>;
  /// Before the margins.
  static constexpr std::size_t kMostCols = 2048 / sizeof(Sum);
  /// Room for the taps on either side, and for whole vectors that reach beyond them.
  static constexpr std::size_t kMargin = kLargestRadius + 5 * kCacheLine / sizeof(Sum);
  static constexpr std::size_t kPitch = kMostCols + 2 * kMargin;

  /// At the first kept column.
  Sum* row(std::size_t index) { return &sums_[index * kPitch + kMargin]; }
  [[nodiscard]] const Sum* row(std::size_t index) const { return &sums_[index * kPitch + kMargin]; }

 private:
  alignas(64) std::array<Sum, kChains * kPitch> sums_{};
};

/// A blur that changes nothing has the one weight 256, which is too much for a byte. With 255 downwards and 257 across,
/// the levels round to the same.
inline int whole_weight(const Blur& blur, int offset, int for_256) {
  return blur.at(offset) == 256 ? for_256 : static_cast<int>(blur.at(offset));
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
