// A thread owns a band of output rows, and makes each in pieces whose buffers stay in the first-level cache. A piece is
// blurred downwards first, at the kept row only, with 8-bit pixels in 16-bit lanes. Its columns are then dealt out into
// `factor` phases, which makes every tap of the horizontal pass a plain vector load.

#include "amasia/downsample.hpp"
#include "core/arithmetic.hpp"
#include "core/kernels/blur.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/downsample/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<Floats>;
constexpr Floats kD;
constexpr std::size_t kStep = kLanes<Floats>;
/// Vectors in flight, which hide the latency of the sums and share each weight.
constexpr std::size_t kChains = 4;
constexpr std::size_t kGroup = kChains * kStep;
/// The input columns of a piece, before its margins.
constexpr std::size_t kPieceCols = 2048;
constexpr std::size_t kMostTaps = 2 * kLargestRadius + 1;
constexpr std::size_t kBufferSize = kPieceCols + kMostTaps + 4 * 32 * kStep;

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

template <class T>
class Downsampler {
 public:
  Downsampler(ImageView<const T> input, const Blur& blur)
      : input_(input),
        weights_(blur.weights.data()),
        factor_(static_cast<std::size_t>(blur.factor)),
        radius_(static_cast<std::size_t>(blur.radius())),
        outputs_(std::max(kGroup, kPieceCols / factor_ / kGroup * kGroup)),
        phase_size_(round_up(outputs_ + 2 * radius_ / factor_, kStep)) {
    for (std::size_t tap = 0; tap <= 2 * radius_; ++tap) {
      down_weights_[tap] = static_cast<Lane>(weights_[tap]);
      tap_starts_[tap] = tap % factor_ * phase_size_ + tap / factor_;
    }
  }

  void make_row(std::size_t y, T* out, std::size_t cols, bool stream) {
    const std::size_t centre = y * factor_;
    for (std::size_t tap = 0; tap <= 2 * radius_; ++tap) {
      rows_[tap] = input_.row(nearest(centre + tap, -static_cast<int>(radius_), input_.size.rows));
    }
    upcoming_count_ = std::min(factor_, 2 * radius_ + 1);
    for (std::size_t i = 0; i < upcoming_count_; ++i) {
      upcoming_[i] = input_.row(std::min(centre + factor_ + radius_ - i, input_.size.rows - 1));
    }
    for (std::size_t x = 0; x < cols; x += outputs_) {
      const std::size_t count = std::min(outputs_, cols - x);
      blur_down(x * factor_, (count - 1) * factor_ + 2 * radius_ + 1);
      deal_phases(count + 2 * radius_ / factor_);
      blur_across(out + x, count, stream);
    }
  }

 private:
  using Lane = std::conditional_t<std::is_integral_v<T>, std::uint16_t, float>;
  using Lanes = hn::ScalableTag<Lane>;
  static constexpr std::size_t kDownGroup = kChains * kLanes<Lanes>;

  HWY_INLINE void blur_group_down(std::size_t x, float* to) const {
    for (std::size_t row = 0; row < upcoming_count_; ++row) {
      for (std::size_t i = 0; i < kDownGroup; i += 64 / sizeof(T)) hwy::Prefetch(upcoming_[row] + x + i);
    }
    const auto sums =
        convolve(Lanes(), down_weights_.data(), radius_, [&](std::size_t tap, std::size_t chain) HWY_ATTR {
          const auto pixels = hn::LoadU(hn::Rebind<T, Lanes>(), rows_[tap] + x + chain * kLanes<Lanes>);
          if constexpr (std::is_integral_v<T>) {
            return hn::PromoteTo(Lanes(), pixels);
          } else {
            return pixels;
          }
        });
    for (std::size_t i = 0; i < kChains; ++i) {
      if constexpr (std::is_integral_v<T>) {
        const hn::Half<Lanes> half;
        hn::StoreU(hn::ConvertTo(kD, hn::PromoteTo(Ints(), hn::LowerHalf(half, sums[i]))), kD, to + 2 * i * kStep);
        hn::StoreU(hn::ConvertTo(kD, hn::PromoteTo(Ints(), hn::UpperHalf(half, sums[i]))), kD,
                   to + (2 * i + 1) * kStep);
      } else {
        hn::StoreU(sums[i], kD, to + i * kStep);
      }
    }
  }

  /// Fills `count` of the sums, the first being for column `first_kept - radius`.
  void blur_down(std::size_t first_kept, std::size_t count) {
    const std::size_t cols = input_.size.cols;
    const std::size_t begin = first_kept - std::min(first_kept, radius_);
    const std::size_t end = std::min(first_kept + count - radius_, cols);
    // Starting on a whole group keeps the loads aligned. The buffer has room in front for that.
    float* const sums = sums_.data() + kDownGroup;
    const auto sum_at = [&](std::size_t x) {
      return sums + (static_cast<std::ptrdiff_t>(x + radius_) - static_cast<std::ptrdiff_t>(first_kept));
    };
    if (cols >= kDownGroup) {
      for (std::size_t x = begin / kLanes<Lanes> * kLanes<Lanes>; x < end; x += kDownGroup) {
        const std::size_t start = std::min(x, cols - kDownGroup);
        blur_group_down(start, sum_at(start));
      }
    } else {
      for (std::size_t x = begin; x < end; ++x) {
        float sum = 0;
        for (std::size_t tap = 0; tap <= 2 * radius_; ++tap) sum += weights_[tap] * static_cast<float>(rows_[tap][x]);
        *sum_at(x) = sum;
      }
    }
    std::fill(sums, sum_at(begin), *sum_at(begin));
    std::fill(sum_at(end), sums + count, *sum_at(end - 1));
  }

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

  template <std::size_t kWays>
  void shuffle_phases(std::size_t length) {
    for (std::size_t x = 0; x < length; x += kStep) {
      const auto hands = deal<kWays>(&sums_[kDownGroup + x * kWays]);
      for (std::size_t phase = 0; phase < kWays; ++phase)
        hn::Store(hands[phase], kD, &phases_[phase * phase_size_ + x]);
    }
  }

  void gather_phases(std::size_t length) {
    const auto strided = hn::Mul(hn::Iota(Ints(), 0), hn::Set(Ints(), static_cast<int>(factor_)));
    for (std::size_t phase = 0; phase < std::min(factor_, 2 * radius_ + 1); ++phase) {
      for (std::size_t x = 0; x < length; x += kStep) {
        hn::Store(hn::GatherIndex(kD, &sums_[kDownGroup + x * factor_ + phase], strided), kD,
                  &phases_[phase * phase_size_ + x]);
      }
    }
  }

  void deal_phases(std::size_t length) {
    switch (factor_) {
      case 1:
        shuffle_phases<1>(length);
        break;
      case 2:
        shuffle_phases<2>(length);
        break;
      case 3:
        shuffle_phases<3>(length);
        break;
      case 4:
        shuffle_phases<4>(length);
        break;
      case 6:
        shuffle_phases<6>(length);
        break;
      case 8:
        shuffle_phases<8>(length);
        break;
      default:
        gather_phases(length);
        break;
    }
  }

  HWY_INLINE static auto to_samples(Vector sum) {
    if constexpr (std::is_integral_v<T>) {
      const auto rounded = hn::ShiftRight<16>(hn::Add(hn::NearestInt(sum), hn::Set(Ints(), 32768)));
      return hn::U8FromU32(hn::BitCast(UInts(), rounded));
    } else {
      return sum;
    }
  }

  void blur_across(T* out, std::size_t count, bool stream) const {
    const hn::Rebind<T, Floats> samples;
    stream = stream && !std::is_integral_v<T> && reinterpret_cast<std::uintptr_t>(out) % 64 == 0;
    for (std::size_t x = 0; x < count; x += kGroup) {
      const auto sums = convolve(kD, weights_, radius_, [&](std::size_t tap, std::size_t chain) HWY_ATTR {
        return hn::LoadU(kD, &phases_[tap_starts_[tap] + x + chain * kStep]);
      });
      for (std::size_t i = 0; i < kChains; ++i) {
        const std::size_t at = x + i * kStep;
        if (at + kStep > count) {
          if (at < count) store_first(to_samples(sums[i]), samples, out + at, count - at);
        } else if constexpr (std::is_integral_v<T>) {
          hn::StoreU(to_samples(sums[i]), samples, out + at);
        } else {
          stream ? hn::Stream(sums[i], kD, out + at) : hn::StoreU(sums[i], kD, out + at);
        }
      }
    }
  }

  alignas(64) std::array<float, kBufferSize> sums_{};
  alignas(64) std::array<float, kBufferSize> phases_{};
  std::array<const T*, kMostTaps> rows_{};
  std::array<const T*, 32> upcoming_{};  ///< the rows that the next output row adds
  std::size_t upcoming_count_ = 0;
  std::array<std::size_t, kMostTaps> tap_starts_{};  ///< where each tap's values begin in the phases
  std::array<Lane, kMostTaps> down_weights_{};
  ImageView<const T> input_;
  const float* weights_;
  std::size_t factor_;
  std::size_t radius_;
  std::size_t outputs_;  ///< of a whole piece
  std::size_t phase_size_;
};

template <class T>
void downsample_rows(const Operands& images, const Blur& blur, Band band, bool stream) {
  Downsampler<T> downsampler(view_of<const T>(images.input), blur);
  const auto out = view_of<T>(images.output);
  for (std::size_t y = band.begin; y < band.end; ++y) downsampler.make_row(y, out.row(y), out.size.cols, stream);
  hwy::FlushStream();
}

void downsample_band(const Operands& images, const Blur& blur, Band band, bool stream) {
  (images.input.sample_bytes == 1 ? downsample_rows<std::uint8_t> : downsample_rows<float>)(images, blur, band, stream);
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(downsample_band);

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size) {
  const bool stream = runtime.should_stream(downsample.output_size(size).pixels() * sizeof(T));
  return {{"downsample", [stream, team = runtime.team(), blur = blur_of(downsample)](const Operands& images) {
             team.share(images.output.size.rows,
                        [&](Band band) { HWY_DYNAMIC_DISPATCH(downsample_band)(images, blur, band, stream); });
           }}};
}

}  // namespace

Implementations tuned_downsample() { return implement(plan_downsample<std::uint8_t>, plan_downsample<float>); }

}  // namespace amasia::openmp
#endif
