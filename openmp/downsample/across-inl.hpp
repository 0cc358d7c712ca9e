// Downsampling's pass along the rows, from a Piece to the output. Small factors deal the columns out into `factor`
// phases, which makes every tap a plain vector load. Large factors have few outputs with many taps, so each is a dot
// product.

#if defined(AMASIA_ACROSS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_ACROSS_INL
#undef AMASIA_ACROSS_INL
#else
#define AMASIA_ACROSS_INL
#endif

#include <array>

#include "openmp/downsample/piece-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <class T>
class AcrossPass {
 public:
  AcrossPass(const Blur& blur, bool stream)
      : factor_(static_cast<std::size_t>(blur.factor)),
        radius_(static_cast<std::size_t>(blur.radius())),
        phase_size_(round_up(most_outputs() + 2 * radius_ / factor_, kStep)),
        stream_(stream) {
    for (std::size_t tap = 0; tap <= 2 * radius_; ++tap) {
      weights_[tap] = blur.weights[tap];
      tap_starts_[tap] = tap % factor_ * phase_size_ + tap / factor_;
    }
  }

  /// In a row of a piece.
  [[nodiscard]] std::size_t most_outputs() const {
    const std::size_t unit = factor_ <= kLargestDealtFactor ? kGroup : kStep;
    return Piece::kMostCols / factor_ / unit * unit;
  }

  /// Asks for the output's rows some pieces below row `y`, unless all their lines will be streamed.
  void prefetch_below(ImageView<T> output, std::size_t y) const {
    constexpr std::size_t kRowsAhead = 4 * kChains;
    if (stream_ && output.size.cols % kGroup == 0) return;
    for (std::size_t i = 0; i < kChains; ++i)
      prefetch_if_short(output.row(y) + (kRowsAhead + i) * output.stride, output.size.cols);
  }

  void write(const Piece& piece, ImageView<T> out) {
    switch (factor_) {
      case 1:
        convolve_phases(piece.row(0) - radius_, out);
        break;
      case 2:
        convolve_phases(deal_phases<2>(piece, out.size), out);
        break;
      case 3:
        convolve_phases(deal_phases<3>(piece, out.size), out);
        break;
      case kLargestDealtFactor:
        convolve_phases(deal_phases<kLargestDealtFactor>(piece, out.size), out);
        break;
      default:
        take_dot_products(piece, out);
        break;
    }
  }

 private:
  using Vector = hn::Vec<Floats>;
  static constexpr Floats kD{};
  static constexpr std::size_t kStep = kLanes<Floats>;
  static constexpr std::size_t kGroup = kChains * kStep;
  static constexpr std::size_t kPitch = Piece::kPitch;
  static constexpr std::size_t kLargestDealtFactor = 4;

  /// Makes each of the `kWays` vectors hold every `kWays`-th value.
  template <std::size_t kWays>
  HWY_INLINE static std::array<Vector, kWays> deal(const float* from) {
    std::array<Vector, kWays> hands;
    if constexpr (kWays == 1) {
      hands[0] = hn::LoadU(kD, from);
    } else if constexpr (kWays == 3) {
      hn::LoadInterleaved3(kD, from, hands[0], hands[1], hands[2]);
    } else {
      const auto lower = deal<kWays / 2>(from);
      const auto upper = deal<kWays / 2>(from + kWays / 2 * kStep);
      for (std::size_t i = 0; i < kWays / 2; ++i) {
        hands[i] = hn::ConcatEven(kD, upper[i], lower[i]);
        hands[i + kWays / 2] = hn::ConcatOdd(kD, upper[i], lower[i]);
      }
    }
    return hands;
  }

  /// The sums of each two neighbouring lanes, of `first` and then of `second`.
  HWY_INLINE static Vector add_pairs(Vector first, Vector second) {
    return hn::Add(hn::ConcatEven(kD, second, first), hn::ConcatOdd(kD, second, first));
  }

  template <std::size_t kWays>
  const float* deal_phases(const Piece& piece, Size outputs) {
    const std::size_t length = outputs.cols + 2 * radius_ / kWays;
    const std::size_t phase_size = phase_size_;
    for (std::size_t row = 0; row < outputs.rows; ++row) {
      const float* from = piece.row(row) - radius_;
      for (std::size_t x = 0; x < length; x += kStep) {
        const auto hands = deal<kWays>(from + x * kWays);
        for (std::size_t phase = 0; phase < kWays; ++phase)
          hn::Store(hands[phase], kD, &phases_[row * kPitch + phase * phase_size + x]);
      }
    }
    return phases_.data();
  }

  HWY_FLATTEN void convolve_phases(const float* phases, const ImageView<T> out) const {
    const auto convolve_at = [&](const float* first, std::size_t between_chains) AMASIA_INLINED {
      return convolve(kD, weights_.data(), radius_, [&](std::size_t tap, std::size_t chain) AMASIA_INLINED {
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
        if (row < out.size.rows) store(sums[row], &out(row, x), out.size.cols - x);
      }
    }
  }

  /// The products for `kCount` outputs, added up until each has 1 / `kCount` of the lanes. Only `needed` are right.
  template <std::size_t kCount>
  HWY_INLINE Vector dot_products(const float* from, std::size_t needed) const {
    if constexpr (kCount > kChains) {
      constexpr std::size_t kHalf = kCount / 2;
      const Vector first = dot_products<kHalf>(from, needed);
      return add_pairs(first, needed > kHalf ? dot_products<kHalf>(from + kHalf * factor_, needed - kHalf) : first);
    } else {
      // Beyond the last tap there may be a NaN, which a weight of 0 would not hide.
      const std::size_t last = 2 * radius_ / kStep * kStep;
      const auto is_tap = hn::FirstN(kD, 2 * radius_ + 1 - last);
      std::array<Vector, kChains> sums;
      for (std::size_t i = 0; i < kChains; ++i) {
        sums[i] = hn::IfThenElseZero(is_tap,
                                     hn::Mul(hn::Load(kD, &weights_[last]), hn::LoadU(kD, from + i * factor_ + last)));
      }
      for (std::size_t tap = 0; tap < last; tap += kStep) {
        const Vector weights = hn::Load(kD, &weights_[tap]);
        for (std::size_t i = 0; i < kChains; ++i)
          sums[i] = hn::MulAdd(weights, hn::LoadU(kD, from + i * factor_ + tap), sums[i]);
      }
      return add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
    }
  }

  HWY_FLATTEN void take_dot_products(const Piece& piece, const ImageView<T> out) const {
    for (std::size_t row = 0; row < out.size.rows; ++row) {
      for (std::size_t x = 0; x < out.size.cols; x += kStep) {
        const std::size_t remaining = out.size.cols - x;
        store(dot_products<kStep>(piece.row(row) - radius_ + x * factor_, remaining), &out(row, x), remaining);
      }
    }
  }

  /// An 8-bit image's sums are whole numbers, and 65536 times its levels.
  HWY_INLINE static hn::Vec<Ints> to_levels(Vector sum) {
    return hn::ShiftRight<16>(hn::Add(truncated(sum), hn::Set(Ints(), 32768)));
  }

  HWY_INLINE void store_group(const std::array<Vector, kChains>& sums, T* to, std::size_t ahead) const {
    if constexpr (std::is_integral_v<T>) {
      hn::StoreU(pack_bytes(to_levels(sums[0]), to_levels(sums[1]), to_levels(sums[2]), to_levels(sums[3])), Bytes(),
                 to);
    } else {
      const bool stream = stream_ && reinterpret_cast<std::uintptr_t>(to) % kCacheLine == 0;
      for (std::size_t i = 0; i < kChains; ++i) {
        if (!stream) prefetch(to + ahead + i * kStep);
        stream ? hn::Stream(sums[i], kD, to + i * kStep) : hn::StoreU(sums[i], kD, to + i * kStep);
      }
    }
  }

  /// At most `room` samples.
  HWY_INLINE static void store(Vector sum, T* to, std::size_t room) {
    const hn::Rebind<T, Floats> d;
    hn::Vec<decltype(d)> samples;
    if constexpr (std::is_integral_v<T>) {
      samples = hn::U8FromU32(hn::BitCast(UInts(), to_levels(sum)));
    } else {
      samples = sum;
    }
    room < kStep ? store_first(samples, d, to, room) : hn::StoreU(samples, d, to);
  }

  alignas(64) std::array<float, kChains * kPitch> phases_{};
  alignas(64) std::array<float, round_up(kMostTaps, kStep)> weights_{};
  std::array<std::size_t, kMostTaps> tap_starts_{};  ///< where each tap's values begin in a row's phases
  std::size_t factor_;
  std::size_t radius_;
  std::size_t phase_size_;
  bool stream_;
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
