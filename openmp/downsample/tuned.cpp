// A thread owns a band of output rows, and makes four at a time, in pieces whose buffers stay in the first-level cache.
// Four rows keep four sums in flight however narrow the image is, and share most of their input. A piece is blurred
// downwards first, at the kept rows only, with 8-bit pixels in 16-bit lanes. For the pass across, small factors deal
// the columns out into `factor` phases, which makes every tap a plain vector load. Large factors have few outputs with
// many taps, so each output is a dot product. Bound by loads from the cache, or by memory for floats.

#include "amasia/downsample.hpp"
#include "core/arithmetic.hpp"
#include "core/kernels/blur.hpp"
#include "core/operations/downsample.hpp"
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
/// Vectors in flight, which hide the latency of the sums and share each weight. A piece has as many rows.
constexpr std::size_t kChains = 4;
constexpr std::size_t kGroup = kChains * kStep;
constexpr std::size_t kLargestDealtFactor = 4;
constexpr std::size_t kMostTaps = 2 * kLargestRadius + 1;
/// The input columns of a piece, before its margins.
constexpr std::size_t kPieceCols = 1024;
/// Room for the taps on either side of a piece, and for whole vectors that reach beyond them.
constexpr std::size_t kMargin = kLargestRadius + 80;
constexpr std::size_t kPitch = kPieceCols + 2 * kMargin;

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

/// Makes each of the `kWays` vectors hold every `kWays`-th value.
template <std::size_t kWays>
HWY_INLINE std::array<Vector, kWays> deal(const float* from) {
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
HWY_INLINE Vector add_pairs(Vector first, Vector second) {
  return hn::Add(hn::ConcatEven(kD, second, first), hn::ConcatOdd(kD, second, first));
}

template <class T>
class Downsampler {
 public:
  Downsampler(const Blur& blur, ImageView<const T> layout, bool stream)
      : cols_(layout.size.cols),
        factor_(static_cast<std::size_t>(blur.factor)),
        radius_(static_cast<std::size_t>(blur.radius())),
        outputs_(factor_ <= kLargestDealtFactor ? kPieceCols / factor_ / kGroup * kGroup
                                                : kPieceCols / factor_ / kStep * kStep),
        phase_size_(round_up(outputs_ + 2 * radius_ / factor_, kStep)),
        stream_(stream) {
    for (std::size_t tap = 0; tap <= 2 * radius_; ++tap) {
      weights_[tap] = blur.weights[tap];
      down_weights_[tap] = static_cast<Lane>(weights_[tap]);
      tap_starts_[tap] = tap % factor_ * phase_size_ + tap / factor_;
    }
    const std::size_t ahead = round_up(prefetch_distance(layout), kChains * factor_ * layout.stride);
    for (std::size_t row = 0; row < kChains; ++row) {
      for (std::size_t i = 0; i < std::min(factor_, 2 * radius_ + 1); ++i) {
        upcoming_[upcoming_count_++] = ahead + (row * factor_ + radius_ - i) * layout.stride;
      }
    }
  }

  void make_rows(ImageView<const T> input, ImageView<T> output, Band rows) {
    for (std::size_t y = rows.begin; y < rows.end; y += kChains) {
      for (std::size_t i = 0; i <= (kChains - 1) * factor_ + 2 * radius_; ++i) {
        rows_[i] = input.row(nearest(y * factor_ + i, -static_cast<int>(radius_), input.size.rows));
      }
      blurred_ = 0;
      for (std::size_t x = 0; x < output.size.cols; x += outputs_) {
        const Size size{std::min(kChains, rows.end - y), std::min(outputs_, output.size.cols - x)};
        blur_down(x * factor_, (size.cols - 1) * factor_ + radius_ + 1);
        blur_across({&output(y, x), size, output.stride});
      }
    }
  }

 private:
  using Lane = std::conditional_t<std::is_integral_v<T>, std::uint16_t, float>;
  using Lanes = hn::ScalableTag<Lane>;
  using Samples = hn::Rebind<T, Lanes>;
  static constexpr std::size_t kDownStep = kLanes<Lanes>;

  /// The sums for the first kept column of one of the piece's rows.
  float* sums_of(std::size_t row) { return &sums_[row * kPitch + kMargin]; }

  /// One vector of each row. `load(from)` reads its pixels.
  template <class Load>
  HWY_INLINE void blur_vector_down(std::size_t x, float* to, const Load& load) const {
    if (x * sizeof(T) % kCacheLine == 0) {
      for (std::size_t i = 0; i < upcoming_count_; ++i) hwy::Prefetch(rows_[radius_] + upcoming_[i] + x);
    }
    const auto sums = convolve(Lanes(), down_weights_.data(), radius_, [&](std::size_t tap, std::size_t row) HWY_ATTR {
      const auto pixels = load(rows_[row * factor_ + tap] + x);
      if constexpr (std::is_integral_v<T>) {
        return hn::PromoteTo(Lanes(), pixels);
      } else {
        return pixels;
      }
    });
    for (std::size_t row = 0; row < kChains; ++row, to += kPitch) {
      if constexpr (std::is_integral_v<T>) {
        const hn::Half<Lanes> half;
        hn::StoreU(hn::ConvertTo(kD, hn::PromoteTo(Ints(), hn::LowerHalf(half, sums[row]))), kD, to);
        hn::StoreU(hn::ConvertTo(kD, hn::PromoteTo(Ints(), hn::UpperHalf(half, sums[row]))), kD, to + kStep);
      } else {
        hn::StoreU(sums[row], kD, to);
      }
    }
  }

  /// Fills the sums from `radius` columns before `first_kept` up to `reach` columns after it.
  HWY_FLATTEN void blur_down(std::size_t first_kept, std::size_t reach) {
    if (first_kept > 0) keep_overlap(first_kept);
    const std::size_t cols = cols_;
    const std::size_t end = std::min(first_kept + reach, cols);
    std::size_t x = blurred_;
    if (cols < kDownStep) {
      blur_vector_down(0, sums_of(0), [=](const T* from) HWY_ATTR { return load_first(Samples(), from, cols); });
    } else {
      for (; x < end; x += kDownStep) {
        const std::size_t start = std::min(x, cols - kDownStep);
        blur_vector_down(start, &sums_[kMargin + start - first_kept],
                         [](const T* from) HWY_ATTR { return hn::LoadU(Samples(), from); });
      }
    }
    blurred_ = std::min(x, cols);
    for (std::size_t row = 0; row < kChains; ++row) repeat_borders(sums_of(row), first_kept, reach);
  }

  /// Moves the sums that this piece shares with the one before to their new places.
  void keep_overlap(std::size_t first_kept) {
    for (std::size_t row = 0; row < kChains; ++row) {
      float* const to = sums_of(row) - radius_;
      for (std::size_t i = 0; first_kept + i < blurred_ + radius_; i += kStep) {
        hn::StoreU(hn::LoadU(kD, to + outputs_ * factor_ + i), kD, to + i);
      }
    }
  }

  HWY_INLINE void repeat_borders(float* sums, std::size_t first_kept, std::size_t reach) const {
    if (first_kept == 0) {
      const Vector first = hn::Set(kD, sums[0]);
      for (std::size_t i = 0; i < radius_; i += kStep) hn::Store(first, kD, sums - i - kStep);
    }
    const std::size_t inside = cols_ - first_kept;
    if (inside < reach) {
      const Vector last = hn::Set(kD, sums[inside - 1]);
      for (std::size_t i = inside; i < reach; i += kStep) hn::StoreU(last, kD, sums + i);
    }
  }

  void blur_across(ImageView<T> out) {
    switch (factor_) {
      case 1:
        convolve_phases(sums_of(0) - radius_, out);
        break;
      case 2:
        convolve_phases(deal_phases<2>(out.size), out);
        break;
      case 3:
        convolve_phases(deal_phases<3>(out.size), out);
        break;
      case kLargestDealtFactor:
        convolve_phases(deal_phases<kLargestDealtFactor>(out.size), out);
        break;
      default:
        take_dot_products(out);
        break;
    }
  }

  template <std::size_t kWays>
  const float* deal_phases(Size outputs) {
    const std::size_t length = outputs.cols + 2 * radius_ / kWays;
    const std::size_t phase_size = phase_size_;
    for (std::size_t row = 0; row < outputs.rows; ++row) {
      const float* from = sums_of(row) - radius_;
      for (std::size_t x = 0; x < length; x += kStep) {
        const auto hands = deal<kWays>(from + x * kWays);
        for (std::size_t phase = 0; phase < kWays; ++phase)
          hn::Store(hands[phase], kD, &phases_[row * kPitch + phase * phase_size + x]);
      }
    }
    return phases_.data();
  }

  HWY_FLATTEN void convolve_phases(const float* phases, const ImageView<T> out) const {
    const auto convolve_at = [&](const float* first, std::size_t between_chains) HWY_ATTR {
      return convolve(kD, weights_.data(), radius_, [&](std::size_t tap, std::size_t chain) HWY_ATTR {
        return hn::LoadU(kD, first + tap_starts_[tap] + chain * between_chains);
      });
    };
    // The chains lie along a row, where they fill whole cache lines, and down the rows for the columns that remain.
    const std::size_t grouped = out.size.cols / kGroup * kGroup;
    for (std::size_t row = 0; row < out.size.rows; ++row) {
      for (std::size_t x = 0; x < grouped; x += kGroup) {
        store_group(convolve_at(phases + row * kPitch + x, kStep), &out(row, x));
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

  HWY_FLATTEN void take_dot_products(const ImageView<T> out) {
    for (std::size_t row = 0; row < out.size.rows; ++row) {
      for (std::size_t x = 0; x < out.size.cols; x += kStep) {
        const std::size_t remaining = out.size.cols - x;
        store(dot_products<kStep>(sums_of(row) - radius_ + x * factor_, remaining), &out(row, x), remaining);
      }
    }
  }

  /// An 8-bit image's sums are whole numbers, and 65536 times its levels.
  HWY_INLINE static hn::Vec<Ints> to_levels(Vector sum) {
    return hn::ShiftRight<16>(hn::Add(truncated(sum), hn::Set(Ints(), 32768)));
  }

  HWY_INLINE void store_group(const std::array<Vector, kChains>& sums, T* to) const {
    if constexpr (std::is_integral_v<T>) {
      hn::StoreU(pack_bytes(to_levels(sums[0]), to_levels(sums[1]), to_levels(sums[2]), to_levels(sums[3])), Bytes(),
                 to);
    } else {
      const bool stream = stream_ && reinterpret_cast<std::uintptr_t>(to) % kCacheLine == 0;
      for (std::size_t i = 0; i < kChains; ++i) {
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

  alignas(64) std::array<float, kChains * kPitch> sums_{};
  alignas(64) std::array<float, kChains * kPitch> phases_{};
  alignas(64) std::array<float, round_up(kMostTaps, kStep)> weights_{};
  std::array<Lane, kMostTaps> down_weights_{};
  std::array<std::size_t, kMostTaps> tap_starts_{};  ///< where each tap's values begin in a row's phases
  std::array<const T*, kMostTaps + kChains * kLargestFactor> rows_{};
  std::array<std::size_t, kChains * kLargestFactor>
      upcoming_{};  ///< from a kept row to the rows that a later piece adds
  std::size_t upcoming_count_ = 0;
  std::size_t blurred_ = 0;  ///< the columns that have been blurred downwards
  std::size_t cols_;
  std::size_t factor_;
  std::size_t radius_;
  std::size_t outputs_;  ///< of a row of a whole piece
  std::size_t phase_size_;
  bool stream_;
};

template <class T>
void downsample_rows(const Operands& images, const Blur& blur, Band band, bool stream) {
  const auto input = batch_of<const T>(images.input);
  const auto output = batch_of<T>(images.output);
  Downsampler<T> downsampler(blur, input.frame(0), stream);
  for_each_frame(band, output.size.frame.rows, [&](std::size_t frame, Band rows) {
    downsampler.make_rows(input.frame(frame), output.frame(frame), rows);
  });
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
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size) {
  const bool stream = runtime.should_stream(size.frames * downsample.output_size(size.frame).pixels() * sizeof(T));
  return {{"downsample", [stream, team = runtime.team(), blur = blur_of(downsample)](const Operands& images) {
             team.share(images.output.frames * images.output.size.rows,
                        [&](Band band) { HWY_DYNAMIC_DISPATCH(downsample_band)(images, blur, band, stream); });
           }}};
}

}  // namespace

Implementations tuned_downsample() { return implement(plan_downsample<std::uint8_t>, plan_downsample<float>); }

}  // namespace amasia::openmp
#endif
