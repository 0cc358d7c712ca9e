// Downsampling's pass along the rows of a float image, for the factors that are too large for a Sweep.

#if defined(AMASIA_ACROSS_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_ACROSS_FLOATS_INL
#undef AMASIA_ACROSS_FLOATS_INL
#else
#define AMASIA_ACROSS_FLOATS_INL
#endif

#include <algorithm>
#include <array>

#include "openmp/downsample/phases-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <>
class AcrossPass<float> {
 public:
  explicit AcrossPass(const Blur& blur)
      : factor_(static_cast<std::size_t>(blur.factor)), radius_(static_cast<std::size_t>(blur.radius())) {
    std::ranges::copy(blur.weights, weights_.begin());
  }

  /// In a row of a piece.
  [[nodiscard]] std::size_t most_outputs() const { return Piece<float>::kMostCols / factor_ / kStep * kStep; }

  HWY_FLATTEN void write(const Piece<float>& piece, const ImageView<float> out) const {
    for (std::size_t row = 0; row < out.size.rows; ++row) {
      const auto of_output = [&](std::size_t x)
                                 AMASIA_INLINED { return products(piece.row(row) - radius_ + x * factor_); };
      for (std::size_t x = 0; x < out.size.cols; x += kStep)
        store_up_to(dot_products<kStep>(x, out.size.cols, of_output), kD, &out(row, x), out.size.cols - x);
    }
  }

 private:
  using Vector = hn::Vec<Floats>;
  static constexpr Floats kD{};
  static constexpr std::size_t kStep = kLanes<Floats>;

  HWY_INLINE std::array<Vector, kChains> products(const float* from) const {
    // Beyond the last tap there may be a NaN, which a weight of 0 would not hide.
    const std::size_t last = 2 * radius_ / kStep * kStep;
    const auto is_tap = hn::FirstN(kD, 2 * radius_ + 1 - last);
    std::array<Vector, kChains> sums;
    for (std::size_t i = 0; i < kChains; ++i) {
      sums[i] =
          hn::IfThenElseZero(is_tap, hn::Mul(hn::Load(kD, &weights_[last]), hn::LoadU(kD, from + i * factor_ + last)));
    }
    for (std::size_t tap = 0; tap < last; tap += kStep) {
      const Vector weights = hn::Load(kD, &weights_[tap]);
      for (std::size_t i = 0; i < kChains; ++i)
        sums[i] = hn::MulAdd(weights, hn::LoadU(kD, from + i * factor_ + tap), sums[i]);
    }
    return sums;
  }

  std::size_t factor_;
  std::size_t radius_;
  alignas(64) std::array<float, round_up(kMostTaps, kStep)> weights_{};
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
