// Downsampling's pass along the rows of a float image.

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

/// The weighted sums of `load(tap, chain)`. The weights are symmetric, so two taps share a product.
template <class Load>
HWY_INLINE std::array<hn::Vec<Floats>, kChains> convolve(const float* weights, std::size_t radius, const Load& load) {
  const Floats d;
  std::array<hn::Vec<Floats>, kChains> sums;
  for (std::size_t i = 0; i < kChains; ++i) sums[i] = hn::Mul(hn::Set(d, weights[radius]), load(radius, i));
  for (std::size_t tap = 0; tap < radius; ++tap) {
    const auto weight = hn::Set(d, weights[tap]);
    for (std::size_t i = 0; i < kChains; ++i)
      sums[i] = hn::Add(sums[i], hn::Mul(weight, hn::Add(load(tap, i), load(2 * radius - tap, i))));
  }
  return sums;
}

template <>
class AcrossPass<float> {
 public:
  AcrossPass(const Blur& blur, bool stream)
      : factor_(static_cast<std::size_t>(blur.factor)),
        radius_(static_cast<std::size_t>(blur.radius())),
        stream_(stream),
        phases_(factor_, radius_, words_for(most_outputs())) {
    std::ranges::copy(blur.weights, weights_.begin());
    for (std::size_t tap = 0; tap <= 2 * radius_; ++tap) tap_starts_[tap] = phases_.place_of(tap);
  }

  /// In a row of a piece.
  [[nodiscard]] std::size_t most_outputs() const {
    const std::size_t unit = factor_ <= kMostPhases ? kGroup : kStep;
    return Piece<float>::kMostCols / factor_ / unit * unit;
  }

  [[nodiscard]] bool streams_all(std::size_t cols) const { return stream_ && cols % kGroup == 0; }

  void write(const Piece<float>& piece, ImageView<float> out) {
    if (factor_ <= kMostPhases) {
      convolve_phases(phases_.of(piece, out.size.rows, words_for(out.size.cols)), out);
    } else {
      take_dot_products(piece, out);
    }
  }

 private:
  using Vector = hn::Vec<Floats>;
  static constexpr Floats kD{};
  static constexpr std::size_t kStep = kLanes<Floats>;
  static constexpr std::size_t kGroup = kChains * kStep;
  static constexpr std::size_t kPitch = Piece<float>::kPitch;

  [[nodiscard]] std::size_t words_for(std::size_t outputs) const { return outputs + 2 * radius_ / factor_; }

  HWY_FLATTEN void convolve_phases(const float* phases, const ImageView<float> out) const {
    const auto convolve_at = [&](const float* first, std::size_t between_chains) AMASIA_INLINED {
      return convolve(weights_.data(), radius_, [&](std::size_t tap, std::size_t chain) AMASIA_INLINED {
        return hn::LoadU(kD, first + tap_starts_[tap] + chain * between_chains);
      });
    };
    // The chains lie along a row, where they fill whole cache lines, and down the rows for the columns that remain.
    const std::size_t grouped = out.size.cols / kGroup * kGroup;
    for (std::size_t row = 0; row < out.size.rows; ++row) {
      for (std::size_t x = 0; x < grouped; x += kGroup) {
        store_group(convolve_at(phases + row * kPitch + x, kStep), &out(row, x), kChains * out.stride);
      }
    }
    for (std::size_t x = grouped; x < out.size.cols; x += kStep) {
      const auto sums = convolve_at(phases + x, kPitch);
      for (std::size_t row = 0; row < kChains; ++row) {
        if (row < out.size.rows) store_up_to(sums[row], kD, &out(row, x), out.size.cols - x);
      }
    }
  }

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

  HWY_FLATTEN void take_dot_products(const Piece<float>& piece, const ImageView<float> out) const {
    for (std::size_t row = 0; row < out.size.rows; ++row) {
      const auto of_output = [&](std::size_t x)
                                 AMASIA_INLINED { return products(piece.row(row) - radius_ + x * factor_); };
      for (std::size_t x = 0; x < out.size.cols; x += kStep)
        store_up_to(dot_products<kStep>(x, out.size.cols, of_output), kD, &out(row, x), out.size.cols - x);
    }
  }

  HWY_INLINE void store_group(const std::array<Vector, kChains>& sums, float* to, std::size_t ahead) const {
    const bool stream = stream_ && reinterpret_cast<std::uintptr_t>(to) % kCacheLine == 0;
    for (std::size_t i = 0; i < kChains; ++i) {
      if (!stream) prefetch(to + ahead + i * kStep);
      stream ? hn::Stream(sums[i], kD, to + i * kStep) : hn::StoreU(sums[i], kD, to + i * kStep);
    }
  }

  std::size_t factor_;
  std::size_t radius_;
  bool stream_;
  std::array<std::size_t, kMostTaps> tap_starts_{};  ///< where each tap's values begin in a row's phases
  alignas(64) std::array<float, round_up(kMostTaps, kStep)> weights_{};
  Phases<float> phases_;
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
