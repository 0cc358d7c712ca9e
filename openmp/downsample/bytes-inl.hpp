// Downsampling's arithmetic for 8-bit images. It is exact, and each product takes two taps: two interleaved rows on the
// way down, and the two sums in a word on the way across.

#if defined(AMASIA_BYTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_BYTES_INL
#undef AMASIA_BYTES_INL
#else
#define AMASIA_BYTES_INL
#endif

#include <array>

#include "openmp/downsample/input_rows.hpp"
#include "openmp/runtime/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

class ByteArithmetic {
 public:
  using Sample = std::uint8_t;
  using Loaded = Bytes;
  using Sum = std::int16_t;  ///< after the pass down. It is of the levels less 128, which makes it fit.
  using Words = Ints;        ///< the lanes of the pass across
  using Vector = hn::Vec<Ints>;
  /// In a step down: a cache line. Rows that are whole pages apart evict each other before a second half is read.
  static constexpr std::size_t kMostVectors = HWY_TARGET == HWY_AVX2 ? 2 : 1;
  static constexpr bool kIsBoundByLoads = false;

  explicit ByteArithmetic(const Blur& blur) {
    for (std::size_t skipped = 0; skipped < 2; ++skipped) {
      for (std::size_t pair = 0; pair <= blur.weights.size() / 2; ++pair) {
        const int offset = static_cast<int>(2 * pair - skipped) - blur.radius();
        weights_[skipped][pair] = static_cast<std::uint32_t>(whole_weight(blur, offset, 255)) * 0x00010001U +
                                  static_cast<std::uint32_t>(whole_weight(blur, offset + 1, 255)) * 0x01000100U;
      }
    }
  }

  /// Blurs `kVectors` of columns into a piece. `load(row, vector)` reads a row of the list, or the one after its last.
  template <std::size_t kVectors, class Load>
  HWY_INLINE void sum_down(RowCounts rows, const Load& load, Sum* to) {
    for (std::size_t pair = 0; 2 * pair < rows.all; ++pair) {
      for (std::size_t i = 0; i < kVectors; ++i) {
        const auto upper = hn::Xor(load(2 * pair, i), hn::Set(Bytes(), 128));
        const auto lower = hn::Xor(load(2 * pair + 1, i), hn::Set(Bytes(), 128));
        pairs_[i][pair] = {hn::BitCast(Shorts(), hn::InterleaveLower(Bytes(), upper, lower)),
                           hn::BitCast(Shorts(), hn::InterleaveUpper(Bytes(), upper, lower))};
      }
    }
    for (std::size_t i = 0; i < kVectors; ++i) weigh(rows, pairs_[i], to + i * kLanes<Bytes>);
  }

  /// For the sums in one word, the first of which is `offset` from the centre.
  static int word_of_weights(const Blur& blur, int offset) {
    return whole_weight(blur, offset, 257) + (whole_weight(blur, offset + 1, 257) << 16);
  }

  HWY_INLINE static Vector add_products(Vector weights, const Sum* from, Vector totals) {
    return weigh_short_pairs(weights, hn::BitCast(Ints(), hn::LoadU(Shorts(), from)), totals);
  }

  HWY_INLINE static Vector last_products(Vector weights, const Sum* from) {
    return add_products(weights, from, hn::Zero(Ints()));
  }

  /// A vector of output samples.
  HWY_INLINE static hn::Vec<Bytes> samples(const std::int32_t* totals) {
    // Both passes together multiply by 65536. This rounds, and gives back the 128 that the levels lost.
    const auto levels = [=](std::size_t i) AMASIA_INLINED {
      constexpr int kBias = 128 * 65536 + 32768;
      return hn::ShiftRight<16>(hn::Add(hn::LoadU(Ints(), totals + i * kLanes<Ints>), hn::Set(Ints(), kBias)));
    };
    return pack_bytes(levels(0), levels(1), levels(2), levels(3));
  }

 private:
  using Halves = std::array<hn::Vec<Shorts>, 2>;
  using Pairs = std::array<Halves, kMostInputRows / 2 + 1>;

  /// A blur that changes nothing has the one weight 256, which is too much for a byte. With 255 downwards and 257
  /// across, the levels round to the same.
  static int whole_weight(const Blur& blur, int offset, int for_256) {
    return blur.at(offset) == 256 ? for_256 : static_cast<int>(blur.at(offset));
  }

  HWY_INLINE void weigh(RowCounts rows, const Pairs& pairs, Sum* to) const {
    const Shorts d;
    const auto product = [&](std::size_t kept, std::size_t pair, std::size_t half) AMASIA_INLINED {
      const auto weights = hn::BitCast(d, hn::Set(UInts(), weights_[kept * rows.apart % 2][pair]));
      return weigh_byte_pairs(weights, pairs[kept * rows.apart / 2 + pair][half]);
    };
    std::array<Halves, kKeptRows> sums;
    for (std::size_t i = 0; i < 2 * kKeptRows; ++i) sums[i / 2][i % 2] = product(i / 2, 0, i % 2);
    for (std::size_t pair = 1; pair <= rows.radius; ++pair) {
      for (std::size_t i = 0; i < 2 * kKeptRows; ++i)
        sums[i / 2][i % 2] = hn::Add(sums[i / 2][i % 2], product(i / 2, pair, i % 2));
    }
    for (std::size_t kept = 0; kept < kKeptRows; ++kept, to += Piece<Sum>::kPitch) {
      const Halves ordered = in_order(d, sums[kept][0], sums[kept][1]);
      hn::StoreU(ordered[0], d, to);
      hn::StoreU(ordered[1], d, to + kLanes<Shorts>);
    }
  }

  std::array<Pairs, kMostVectors> pairs_;  ///< the rows of a step, interleaved once for all the taps that use them
  /// For taps that begin at a pair's first row, and at its second. Each is there twice: a word is cheaper to broadcast.
  std::array<std::array<std::uint32_t, kLargestRadius + 1>, 2> weights_{};
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
