// The sums down a few vectors of columns, for four kept rows. A pixel is loaded once for all the taps that use
// it, which pays once for its misalignment.

#if defined(AMASIA_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_COLUMNS_INL
#undef AMASIA_COLUMNS_INL
#else
#define AMASIA_COLUMNS_INL
#endif

#include <algorithm>
#include <array>
#include <numeric>

#include "openmp/downsample/input_rows-inl.hpp"
#include "openmp/runtime/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// For each kept row.
template <std::size_t kVectors>
using FloatSums = std::array<std::array<hn::Vec<Floats>, kVectors>, kChains>;

template <class T>
class Columns;

template <>
class Columns<float> {
 public:
  explicit Columns(const Blur& blur) : rows_(blur) { std::ranges::copy(blur.weights, weights_.begin()); }

  /// As many as the registers hold.
  static constexpr std::size_t kMostVectors = HWY_TARGET <= HWY_AVX3 ? 3 : 2;

  /// `load(row, vector, is_late)` reads the pixels, of rows in which the kept ones are `apart`. The late rows are those
  /// that the last kept row uses.
  template <std::size_t kVectors, class Load>
  [[nodiscard]] HWY_INLINE FloatSums<kVectors> sums(std::size_t apart, const Load& load) const {
    constexpr std::size_t kAtOnce = kVectors <= kMostVectors ? kVectors : std::gcd(kVectors, 2U);
    FloatSums<kVectors> all;
#pragma GCC unroll 4
    for (std::size_t first = 0; first < kVectors; first += kAtOnce) {
      const auto load_part = [&](std::size_t row, std::size_t i, bool is_late)
                                 AMASIA_INLINED { return load(row, first + i, is_late); };
      FloatSums<kAtOnce> part;
      for (std::size_t i = 0; i < kChains * kAtOnce; ++i) part[i / kAtOnce][i % kAtOnce] = hn::Zero(Floats());
      for (std::size_t tap = 0; tap < apart && tap <= 2 * rows_.radius; ++tap)
        add_taps_from(tap, apart, load_part, part);
      for (std::size_t i = 0; i < kChains * kAtOnce; ++i)
        all[i / kAtOnce][first + i % kAtOnce] = part[i / kAtOnce][i % kAtOnce];
    }
    return all;
  }

  /// `load(row, vector)` reads the pixels.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void sum(float* to, const Load& load) const {
    const FloatSums<kVectors> all = sums<kVectors>(
        rows_.added, [&](std::size_t row, std::size_t i, bool /*is_late*/) AMASIA_INLINED { return load(row, i); });
    for (std::size_t kept = 0; kept < kChains; ++kept) {
      for (std::size_t i = 0; i < kVectors; ++i)
        hn::StoreU(all[kept][i], Floats(), to + kept * Piece<float>::kPitch + i * kLanes<Floats>);
    }
  }

 private:
  /// Adds the taps that are as far apart as the kept rows. Each then needs one new row, in place of the oldest.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void add_taps_from(std::size_t tap, std::size_t apart, const Load& load, FloatSums<kVectors>& sums) const {
    const std::size_t last_tap = 2 * rows_.radius;
    // The first kept row is done with the oldest before the last needs the new one. With room for both, a sum would not
    // fit AVX2's 16 registers.
    constexpr std::size_t kHeld = kChains - 1;
    std::array<std::array<hn::Vec<Floats>, kVectors>, kHeld> window;
    for (std::size_t kept = 0; kept < kHeld; ++kept) {
      for (std::size_t i = 0; i < kVectors; ++i) window[kept][i] = load(tap + kept * apart, i, false);
    }
    while (true) {
#pragma GCC unroll 3
      for (std::size_t oldest = 0; oldest < kHeld; ++oldest) {
        const auto weight = hn::Set(Floats(), weights_[tap]);
        for (std::size_t kept = 0; kept < kChains; ++kept) {
          auto& pixels = window[(oldest + kept) % kHeld];
          for (std::size_t i = 0; i < kVectors; ++i) {
            if (kept == kHeld) pixels[i] = load(tap + kept * apart, i, true);
            sums[kept][i] = hn::MulAdd(weight, pixels[i], sums[kept][i]);
          }
        }
        tap += apart;
        if (tap > last_tap) return;
      }
    }
  }

  RowCounts rows_;
  std::array<float, kMostTaps> weights_{};
};

/// Each two rows are interleaved and set aside, so that one product takes both.
template <>
class Columns<std::uint8_t> {
 public:
  explicit Columns(const Blur& blur) : rows_(blur) {
    for (std::size_t skipped = 0; skipped < 2; ++skipped) {
      for (std::size_t pair = 0; pair <= rows_.radius; ++pair) {
        const int offset = static_cast<int>(2 * pair - skipped) - blur.radius();
        weights_[skipped][pair] = static_cast<std::uint32_t>(whole_weight(blur, offset, 255)) * 0x00010001U +
                                  static_cast<std::uint32_t>(whole_weight(blur, offset + 1, 255)) * 0x01000100U;
      }
    }
  }

  /// A cache line with AVX2 too. Rows that are whole pages apart evict each other before a line's second half is read.
  static constexpr std::size_t kMostVectors = HWY_TARGET == HWY_AVX2 ? 2 : 1;

  /// `load(row, vector)` reads the pixels. It may be asked for one row beyond the last, whose weight is 0.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void sum(std::int16_t* to, const Load& load) const {
    const Shorts d;
    std::array<Pairs, kVectors> pairs;
    for (std::size_t pair = 0, count = ceil_div<std::size_t>(rows_.count, 2); pair < count; ++pair) {
      for (std::size_t i = 0; i < kVectors; ++i) {
        const auto upper = hn::Xor(load(2 * pair, i), hn::Set(Bytes(), 128));
        const auto lower = hn::Xor(load(2 * pair + 1, i), hn::Set(Bytes(), 128));
        pairs[i][pair] = {hn::BitCast(d, hn::InterleaveLower(Bytes(), upper, lower)),
                          hn::BitCast(d, hn::InterleaveUpper(Bytes(), upper, lower))};
      }
    }
    for (std::size_t i = 0; i < kVectors; ++i) weigh(pairs[i], to + i * kLanes<Bytes>);
  }

 private:
  using Halves = std::array<hn::Vec<Shorts>, 2>;
  using Pairs = std::array<Halves, kMostRows / 2 + 1>;

  HWY_INLINE void weigh(const Pairs& pairs, std::int16_t* to) const {
    const Shorts d;
    const std::size_t added = rows_.added;
    const auto product = [&](std::size_t kept, std::size_t pair, std::size_t half) AMASIA_INLINED {
      const auto weights = hn::BitCast(d, hn::Set(UInts(), weights_[kept * added % 2][pair]));
      return weigh_byte_pairs(weights, pairs[kept * added / 2 + pair][half]);
    };
    std::array<Halves, kChains> sums;
    for (std::size_t i = 0; i < 2 * kChains; ++i) sums[i / 2][i % 2] = product(i / 2, 0, i % 2);
    for (std::size_t pair = 1, last = rows_.radius; pair <= last; ++pair) {
      for (std::size_t i = 0; i < 2 * kChains; ++i)
        sums[i / 2][i % 2] = hn::Add(sums[i / 2][i % 2], product(i / 2, pair, i % 2));
    }

    for (std::size_t kept = 0; kept < kChains; ++kept, to += Piece<std::uint8_t>::kPitch) {
      const Halves ordered = in_order(d, sums[kept][0], sums[kept][1]);
      hn::StoreU(ordered[0], d, to);
      hn::StoreU(ordered[1], d, to + kLanes<Shorts>);
    }
  }

  RowCounts rows_;
  /// For taps that begin at a pair's first row, and at its second. Each is there twice: a word is cheaper to broadcast.
  std::array<std::array<std::uint32_t, kLargestRadius + 1>, 2> weights_{};
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
