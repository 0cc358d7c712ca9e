// The two ways to blur along a row. Small factors deal its 32-bit words out into phases, which makes every tap a plain
// vector load. Large factors have few outputs with many taps, so each is a dot product.

#if defined(AMASIA_PHASES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_PHASES_INL
#undef AMASIA_PHASES_INL
#else
#define AMASIA_PHASES_INL
#endif

#include <array>

#include "openmp/downsample/piece-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

inline constexpr std::size_t kMostPhases = 4;

/// Makes each of the `kWays` vectors hold every `kWays`-th word.
template <std::size_t kWays>
HWY_INLINE std::array<hn::Vec<Floats>, kWays> deal(const hn::Vec<Floats>* words) {
  const Floats d;
  std::array<hn::Vec<Floats>, kWays> hands;
  if constexpr (kWays == 1) {
    hands[0] = words[0];
  } else if constexpr (kWays == 3) {
    hn::LoadInterleaved3(d, reinterpret_cast<const float*>(words), hands[0], hands[1], hands[2]);
  } else {
    const auto lower = deal<kWays / 2>(words);
    const auto upper = deal<kWays / 2>(words + kWays / 2);
    for (std::size_t i = 0; i < kWays / 2; ++i) {
      hands[i] = hn::ConcatEven(d, upper[i], lower[i]);
      hands[i + kWays / 2] = hn::ConcatOdd(d, upper[i], lower[i]);
    }
  }
  return hands;
}

/// An 8-bit piece's rows, with the phases of each one after another.
class Phases {
 public:
  using Input = Piece<std::uint8_t>;
  using Sum = Input::Sum;

  /// A phase has room for `most_words`.
  Phases(std::size_t count, std::size_t radius, std::size_t most_words)
      : count_(count), radius_(radius), size_(round_up(most_words, kLanes<Ints>) * kInWord) {}

  /// Where the word with this number is in a row, counted from its first tap.
  [[nodiscard]] std::size_t place_of(std::size_t word) const { return word % count_ * size_ + word / count_ * kInWord; }

  /// The first row, with `words` in each phase. The rows are as far apart as a piece's.
  const Sum* of(const Input& piece, std::size_t rows, std::size_t words) {
    switch (count_) {
      case 1:
        return piece.row(0) - radius_;
      case 2:
        return dealt<2>(piece, rows, words);
      case 3:
        return dealt<3>(piece, rows, words);
      default:
        return dealt<kMostPhases>(piece, rows, words);
    }
  }

 private:
  static constexpr std::size_t kInWord = sizeof(std::uint32_t) / sizeof(Sum);

  template <std::size_t kWays>
  const Sum* dealt(const Input& piece, std::size_t rows, std::size_t words) {
    const Shorts d;
    const std::size_t size = size_;
    for (std::size_t row = 0; row < rows; ++row) {
      const Sum* from = piece.row(row) - radius_;
      for (std::size_t x = 0; x < words * kInWord; x += kLanes<Shorts>) {
        std::array<hn::Vec<Floats>, kWays> loaded;
        for (std::size_t i = 0; i < kWays; ++i)
          loaded[i] = hn::BitCast(Floats(), hn::LoadU(d, from + x * kWays + i * kLanes<Shorts>));
        const auto hands = deal<kWays>(loaded.data());
        for (std::size_t phase = 0; phase < kWays; ++phase)
          hn::Store(hn::BitCast(d, hands[phase]), d, &sums_[row * Input::kPitch + phase * size + x]);
      }
    }
    return sums_.data();
  }

  alignas(64) std::array<Sum, kChains * Input::kPitch> sums_{};
  std::size_t count_;
  std::size_t radius_;
  std::size_t size_;
};

/// The sums of each two neighbouring lanes, of `first` and then of `second`.
template <class V>
HWY_INLINE V add_pairs(V first, V second) {
  const hn::DFromV<V> d;
  return hn::Add(hn::ConcatEven(d, second, first), hn::ConcatOdd(d, second, first));
}

/// `products(output)` gives a vector of products for each of kChains outputs. They are added up until each of the
/// `kCount` outputs from `first` on has 1 / `kCount` of the lanes. Only those before `end` are right.
template <std::size_t kCount, class Products>
HWY_INLINE auto dot_products(std::size_t first, std::size_t end, const Products& products) {
  if constexpr (kCount > kChains) {
    const auto lower = dot_products<kCount / 2>(first, end, products);
    const std::size_t middle = first + kCount / 2;
    return add_pairs(lower, middle < end ? dot_products<kCount / 2>(middle, end, products) : lower);
  } else {
    const auto sums = products(first);
    return add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
  }
}

/// Asks for the output's rows some pieces below row `y`.
template <class T>
void prefetch_output(ImageView<T> output, std::size_t y) {
  constexpr std::size_t kRowsAhead = 4 * kChains;
  for (std::size_t i = 0; i < kChains; ++i)
    prefetch_if_short(output.row(y) + (kRowsAhead + i) * output.stride, output.size.cols);
}

/// From a Piece to the output.
template <class T>
class AcrossPass;

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
