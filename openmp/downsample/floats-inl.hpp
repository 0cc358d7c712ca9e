// Downsampling's arithmetic in floats, for 16-bit and float samples. On the way down, a pixel is loaded once for all
// four kept rows, which pays once for its misalignment.

#if defined(AMASIA_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_FLOATS_INL
#undef AMASIA_FLOATS_INL
#else
#define AMASIA_FLOATS_INL
#endif

#include <algorithm>
#include <array>

#include "core/kernels/one_of.hpp"
#include "openmp/downsample/input_rows.hpp"
#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <OneOf<std::uint16_t, float> T>
class FloatArithmetic {
 public:
  using Sample = T;
  using Loaded = hn::Rebind<T, Floats>;  ///< the lanes of a load on the way down
  using Sum = float;                     ///< after the pass down
  using Words = Floats;                  ///< the lanes of the pass across
  using Vector = hn::Vec<Floats>;
  /// In a step down: as many as the registers hold.
  static constexpr std::size_t kMostVectors = HWY_TARGET <= HWY_AVX3 ? 3 : 2;
  /// Whether the pass down is bound by loads, so that it pays to prefetch along the rows when there are many.
  static constexpr bool kIsBoundByLoads = sizeof(T) == 4;

  explicit FloatArithmetic(const Blur& blur) { std::ranges::copy(blur.weights, weights_.begin()); }

  /// Blurs `kVectors` of columns into a piece. `load(row, vector)` reads a row of the list.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void sum_down(RowCounts rows, const Load& load, Sum* to) const {
    std::array<std::array<Vector, kVectors>, kKeptRows> sums;
    for (std::size_t i = 0; i < kKeptRows * kVectors; ++i) sums[i / kVectors][i % kVectors] = hn::Zero(kD);
    const auto load_floats = [&](std::size_t row, std::size_t vector) AMASIA_INLINED {
      if constexpr (std::is_integral_v<T>) {
        return hn::ConvertTo(kD, hn::PromoteTo(Ints(), load(row, vector)));
      } else {
        return load(row, vector);
      }
    };
    for (std::size_t tap = 0; tap < rows.apart; ++tap) add_taps_from(tap, rows, load_floats, sums);
    for (std::size_t kept = 0; kept < kKeptRows; ++kept, to += Piece<Sum>::kPitch) {
      for (std::size_t i = 0; i < kVectors; ++i) hn::StoreU(sums[kept][i], kD, to + i * kLanes<Floats>);
    }
  }

  /// For the sums in one word, the first of which is `offset` from the centre.
  static float word_of_weights(const Blur& blur, int offset) { return blur.at(offset); }

  HWY_INLINE static Vector add_products(Vector weights, const Sum* from, Vector totals) {
    return hn::MulAdd(weights, hn::LoadU(kD, from), totals);
  }

  /// Beyond the last tap there may be a NaN, which a weight of 0 would not hide.
  HWY_INLINE static Vector last_products(Vector weights, const Sum* from) {
    return hn::IfThenZeroElse(hn::Eq(weights, hn::Zero(kD)), hn::Mul(weights, hn::LoadU(kD, from)));
  }

  /// A vector of output samples.
  HWY_INLINE static auto samples(const float* totals) {
    if constexpr (std::is_integral_v<T>) {
      return pack_words(hn::NearestInt(hn::LoadU(kD, totals)), hn::NearestInt(hn::LoadU(kD, totals + kLanes<Floats>)));
    } else {
      return hn::LoadU(kD, totals);
    }
  }

 private:
  static constexpr Floats kD{};

  /// Adds the taps that are as far apart as the kept rows. Each then needs one new row, in place of the oldest.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void add_taps_from(std::size_t tap, RowCounts rows, const Load& load,
                                std::array<std::array<Vector, kVectors>, kKeptRows>& sums) const {
    // The first kept row is done with the oldest before the last needs the new one. With room for both, a sum would not
    // fit AVX2's 16 registers.
    constexpr std::size_t kHeld = kKeptRows - 1;
    std::array<std::array<Vector, kVectors>, kHeld> window;
    for (std::size_t kept = 0; kept < kHeld; ++kept) {
      for (std::size_t i = 0; i < kVectors; ++i) window[kept][i] = load(tap + kept * rows.apart, i);
    }
    while (true) {
#pragma GCC unroll 3
      for (std::size_t oldest = 0; oldest < kHeld; ++oldest) {
        const auto weight = hn::Set(kD, weights_[tap]);
        for (std::size_t kept = 0; kept < kKeptRows; ++kept) {
          auto& pixels = window[(oldest + kept) % kHeld];
          for (std::size_t i = 0; i < kVectors; ++i) {
            if (kept == kHeld) pixels[i] = load(tap + kept * rows.apart, i);
            sums[kept][i] = hn::MulAdd(weight, pixels[i], sums[kept][i]);
          }
        }
        tap += rows.apart;
        if (tap > 2 * rows.radius) return;
      }
    }
  }

  std::array<float, kMostTaps> weights_{};
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
