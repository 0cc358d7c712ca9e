// The sums down a few vectors of columns, for all the rows of a Piece. A pixel is loaded once for all the taps that use
// it, which pays once for its misalignment.

#if defined(AMASIA_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_COLUMNS_INL
#undef AMASIA_COLUMNS_INL
#else
#define AMASIA_COLUMNS_INL
#endif

#include <algorithm>
#include <array>

#include "openmp/downsample/piece-inl.hpp"
#include "openmp/runtime/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// The input rows of a piece.
struct PieceRows {
  std::size_t radius;
  std::size_t added;  ///< by each kept row. A narrow blur leaves rows out.
  std::size_t count;

  explicit PieceRows(const Blur& blur)
      : radius(static_cast<std::size_t>(blur.radius())),
        added(std::min(static_cast<std::size_t>(blur.factor), 2 * radius + 1)),
        count((kChains - 1) * added + 2 * radius + 1) {}
};

template <class T>
class Columns;

template <>
class Columns<float> {
 public:
  explicit Columns(const Blur& blur) : rows_(blur) { std::ranges::copy(blur.weights, weights_.begin()); }

  /// As many as the registers hold sums for.
  static constexpr std::size_t kMostVectors = HWY_TARGET <= HWY_AVX3 ? 4 : 2;

  /// `load(row, vector)` reads the pixels.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void sum(float* to, const Load& load) const {
    const Floats d;
    std::array<std::array<hn::Vec<Floats>, kVectors>, kChains> sums;
    for (std::size_t i = 0; i < kChains * kVectors; ++i) sums[i / kVectors][i % kVectors] = hn::Zero(d);
    const PieceRows rows = rows_;
    for (std::size_t row = 0; row < rows.count; ++row) {
      std::array<hn::Vec<Floats>, kVectors> pixels;
      for (std::size_t i = 0; i < kVectors; ++i) pixels[i] = load(row, i);
      for (std::size_t kept = 0; kept < kChains; ++kept) {
        const std::size_t tap = row - kept * rows.added;
        if (tap > 2 * rows.radius) continue;
        for (std::size_t i = 0; i < kVectors; ++i)
          sums[kept][i] = hn::MulAdd(hn::Set(d, weights_[tap]), pixels[i], sums[kept][i]);
      }
    }
    for (std::size_t kept = 0; kept < kChains; ++kept) {
      for (std::size_t i = 0; i < kVectors; ++i)
        hn::StoreU(sums[kept][i], d, to + kept * Piece<float>::kPitch + i * kLanes<Floats>);
    }
  }

 private:
  PieceRows rows_;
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

  static constexpr std::size_t kMostVectors = 1;

  /// `load(row, 0)` reads the pixels. It may be asked for one row beyond the last, whose weight is 0.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void sum(std::int16_t* to, const Load& load) const {
    static_assert(kVectors == kMostVectors);
    const Shorts d;
    std::array<Halves, kMostRows / 2 + 1> pairs;
    const auto signed_levels = [&](std::size_t row)
                                   AMASIA_INLINED { return hn::Xor(load(row, 0), hn::Set(Bytes(), 128)); };
    for (std::size_t pair = 0, count = ceil_div<std::size_t>(rows_.count, 2); pair < count; ++pair) {
      const auto upper = signed_levels(2 * pair);
      const auto lower = signed_levels(2 * pair + 1);
      pairs[pair] = {hn::BitCast(d, hn::InterleaveLower(Bytes(), upper, lower)),
                     hn::BitCast(d, hn::InterleaveUpper(Bytes(), upper, lower))};
    }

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

 private:
  using Halves = std::array<hn::Vec<Shorts>, 2>;

  PieceRows rows_;
  /// For taps that begin at a pair's first row, and at its second. Each is there twice: a word is cheaper to broadcast.
  std::array<std::array<std::uint32_t, kLargestRadius + 1>, 2> weights_{};
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
