// What downsampling's two passes share.

#if defined(AMASIA_PIECE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_PIECE_INL
#undef AMASIA_PIECE_INL
#else
#define AMASIA_PIECE_INL
#endif

#include <array>

#include "core/kernels/blur.hpp"
#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// Vectors in flight, which hide the latency of the sums and share each weight. A piece has as many output rows.
inline constexpr std::size_t kChains = 4;
inline constexpr std::size_t kMostTaps = 2 * kLargestRadius + 1;

/// A piece of the image between the passes: blurred downwards at the kept rows, but still with every column.
class Piece {
 public:
  /// Before the margins.
  static constexpr std::size_t kMostCols = 512;
  /// Room for the taps on either side, and for whole vectors that reach beyond them.
  static constexpr std::size_t kMargin = kLargestRadius + 80;
  static constexpr std::size_t kPitch = kMostCols + 2 * kMargin;

  /// At the first kept column.
  float* row(std::size_t index) { return &sums_[index * kPitch + kMargin]; }
  [[nodiscard]] const float* row(std::size_t index) const { return &sums_[index * kPitch + kMargin]; }

 private:
  alignas(64) std::array<float, kChains * kPitch> sums_{};
};

/// The weighted sums of `load(tap, chain)`. The weights are symmetric, so two taps share a product.
template <class D, class Load>
HWY_INLINE std::array<hn::Vec<D>, kChains> convolve(D d, const hn::TFromD<D>* weights, std::size_t radius,
                                                    const Load& load) {
  std::array<hn::Vec<D>, kChains> sums;
  for (std::size_t i = 0; i < kChains; ++i) sums[i] = hn::Mul(hn::Set(d, weights[radius]), load(radius, i));
  for (std::size_t tap = 0; tap < radius; ++tap) {
    const auto weight = hn::Set(d, weights[tap]);
    for (std::size_t i = 0; i < kChains; ++i)
      sums[i] = hn::Add(sums[i], hn::Mul(weight, hn::Add(load(tap, i), load(2 * radius - tap, i))));
  }
  return sums;
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
