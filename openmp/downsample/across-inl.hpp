// Downsampling's pass along the rows, from a Piece to the output. It works on 32-bit words, which hold one sum or two.
//
// An output gets a few neighbouring lanes, called its ways, and in each round it takes that many words of its taps. So
// every load is a plain one, and nothing is shuffled until the ways are added up. At a small factor, an output has a
// way for each word from it to the next output. At a large factor it has a whole vector, and is a dot product.

#if defined(AMASIA_ACROSS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_ACROSS_INL
#undef AMASIA_ACROSS_INL
#else
#define AMASIA_ACROSS_INL
#endif

#include <algorithm>
#include <array>
#include <numeric>

#include "openmp/downsample/input_rows.hpp"
#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <class Arithmetic>
class AcrossPass {
 public:
  using T = typename Arithmetic::Sample;
  using Sum = typename Arithmetic::Sum;

  AcrossPass(const Blur& blur, ImageView<T> layout, bool stream)
      : counts_(blur),
        ahead_(round_up(prefetch_distance(layout), kKeptRows * layout.stride)),
        stream_(stream && layout.stride % kLine == 0) {
    const std::size_t period = std::lcm(ways_, kStep);
    for (std::size_t round = 0; round <= last_round_; ++round) {
      Word* const weights = &weights_[round * period];
      for (std::size_t way = 0; way < ways_; ++way) {
        const auto tap = static_cast<int>((round * ways_ + way) * kInWord);
        weights[way] = Arithmetic::word_of_weights(blur, tap - blur.radius());
      }
      for (std::size_t lane = ways_; lane < period; ++lane) weights[lane] = weights[lane - ways_];
    }
  }

  /// If it streams, call hwy::FlushStream() later.
  HWY_INLINE void write(Piece<Sum>& piece, InputRows<T>& rows, const ImageView<T>& out) {
    static constexpr std::array kWriters{&AcrossPass::write_in<1>, &AcrossPass::write_in<2>, &AcrossPass::write_in<3>,
                                         &AcrossPass::write_in<kMostWays>, &AcrossPass::write_in<kStep>};
    (this->*kWriters[std::min(ways_, kWriters.size()) - 1])(piece.row(0) - counts_.radius, rows, out);
  }

 private:
  using Words = typename Arithmetic::Words;
  using Word = hn::TFromD<Words>;
  using Vector = hn::Vec<Words>;
  static constexpr Words kD{};
  static constexpr std::size_t kStep = kLanes<Words>;
  static constexpr std::size_t kLine = kCacheLine / sizeof(T);
  static constexpr std::size_t kInWord = kLanes<hn::ScalableTag<Sum>> / kStep;
  static constexpr std::size_t kMostWays = 4;  ///< at a small factor

  static std::size_t ways_at(std::size_t factor) {
    const std::size_t words = std::lcm(factor, kInWord) / kInWord;
    return words <= kMostWays ? words : kStep;
  }

  /// A cache line of each output row at a time.
  template <std::size_t kWays>
  HWY_NOINLINE void write_in(const Sum* from, InputRows<T>& rows, const ImageView<T> out) {
    // The outputs between two turns of prefetching. At a large factor, a line's worth would ask for too much at once.
    constexpr std::size_t kPace = kWays < kMostWays ? kLine : kStep;
    const std::size_t factor = counts_.factor;
    // If every other output begins in the middle of a word, the even and the odd ones get a vector each.
    const bool alternates = kWays % 2 == 1 && factor % kInWord != 0;
    for (std::size_t left = 0; left < out.size.cols; left += kLine) {
      const std::size_t count = std::min(kLine, out.size.cols - left);
      for (std::size_t x = 0; x < count; x += alternates ? 2 * kStep : kStep) {
        if (x % kPace == 0) rows.keep_pace(kPace * factor);
        blur<kWays>(from + (left + x) * factor, x, alternates);
      }
      for (std::size_t row = 0; row < out.size.rows; ++row) store(totals_[row].data(), &out(row, left), count);
    }
  }

  template <std::size_t kWays>
  HWY_INLINE void blur(const Sum* from, std::size_t x, bool alternates) {
    constexpr std::size_t kRows = std::clamp<std::size_t>(8 / kWays, 1, kKeptRows);  // as the registers allow
    for (std::size_t row = 0; row < kKeptRows; row += kRows, from += kRows * Piece<Sum>::kPitch) {
      const auto totals = totals_at<kWays, kRows>(from);
      if (alternates) {
        const auto odd = totals_at<kWays, kRows>(from + counts_.factor);
        for (std::size_t i = 0; i < kRows; ++i) hn::StoreInterleaved2(totals[i], odd[i], kD, &totals_[row + i][x]);
      } else {
        for (std::size_t i = 0; i < kRows; ++i) hn::Store(totals[i], kD, &totals_[row + i][x]);
      }
    }
  }

  /// A vector of outputs in each of `kRows` rows. Until their ways are added up, they fill `kWays` vectors.
  template <std::size_t kWays, std::size_t kRows>
  HWY_INLINE std::array<Vector, kRows> totals_at(const Sum* from) const {
    constexpr std::size_t kPeriod = std::lcm(kWays, kStep);
    const std::size_t apart = kWays == kStep ? counts_.factor : kStep * kInWord;
    const auto weights = [&](std::size_t round, std::size_t i)
                             AMASIA_INLINED { return hn::Load(kD, &weights_[round * kPeriod + i * kStep % kPeriod]); };
    const auto sums = [&](std::size_t round, std::size_t i) AMASIA_INLINED {
      return from + i / kWays * Piece<Sum>::kPitch + i % kWays * apart + round * kWays * kInWord;
    };
    const std::size_t last = last_round_;
    std::array<Vector, kRows * kWays> parts;
    for (std::size_t i = 0; i < parts.size(); ++i)
      parts[i] = Arithmetic::last_products(weights(last, i), sums(last, i));
#pragma GCC unroll 2
    for (std::size_t round = 0; round < last; ++round) {
      for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i] = Arithmetic::add_products(weights(round, i), sums(round, i), parts[i]);
    }
    std::array<Vector, kRows> totals;
    for (std::size_t row = 0; row < kRows; ++row) totals[row] = add_ways<kWays>(&parts[row * kWays]);
    return totals;
  }

  /// The sums of each `kWays` neighbouring lanes, in as many vectors.
  template <std::size_t kWays>
  HWY_INLINE static Vector add_ways(const Vector* parts) {
    if constexpr (kWays == 1) {
      return parts[0];
    } else if constexpr (kWays == 3) {
      std::array<Word, 3 * kStep> words;
      for (std::size_t i = 0; i < 3; ++i) hn::StoreU(parts[i], kD, &words[i * kStep]);
      std::array<Vector, 3> ways;
      hn::LoadInterleaved3(kD, words.data(), ways[0], ways[1], ways[2]);
      return hn::Add(hn::Add(ways[0], ways[1]), ways[2]);
    } else {
      const Vector lower = add_ways<kWays / 2>(parts);
      const Vector upper = add_ways<kWays / 2>(parts + kWays / 2);
      return hn::Add(hn::ConcatEven(kD, upper, lower), hn::ConcatOdd(kD, upper, lower));
    }
  }

  HWY_INLINE void store(const Word* totals, T* to, std::size_t count) const {
    using Samples = hn::ScalableTag<T>;
    if (stream_ && count == kLine && reinterpret_cast<std::uintptr_t>(to) % kCacheLine == 0) {
      for (std::size_t x = 0; x < kLine; x += kLanes<Samples>)
        hn::Stream(Arithmetic::samples(totals + x), Samples(), to + x);
    } else {
      prefetch(to + ahead_);
      for (std::size_t x = 0; x < count; x += kLanes<Samples>)
        store_up_to(Arithmetic::samples(totals + x), Samples(), to + x, count - x);
    }
  }

  /// For each round: the weights of the ways, repeated until they fill whole vectors.
  alignas(kCacheLine) std::array<Word, (kMostTaps / kInWord + 3) * kStep> weights_;
  alignas(kCacheLine) std::array<std::array<Word, kLine>, kKeptRows> totals_{};
  RowCounts counts_;
  std::size_t ways_ = ways_at(counts_.factor);
  std::size_t last_round_ = 2 * counts_.radius / (ways_ * kInWord);
  std::size_t ahead_;  ///< from a store to its prefetch
  bool stream_;
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
