// Counting in bins is bound by one store a pixel. Where AVX-512 can compress bytes, it needs no bins: pixels are sorted
// into four queues of 64 levels, each then becomes one bit of a 64-bit lane, and carry-save adders count those bits by
// position. That is bound by vector arithmetic, at about half an instruction a pixel.

#include "openmp/histeq/count.hpp"

#include <bit>
#include <cstring>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/histeq/count.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

#if HWY_TARGET <= HWY_AVX3_DL
/// Counts a quarter of the levels, by their low six bits.
class QuarterCounter {
 public:
  /// Queues the selected pixels, and counts a block of them once there is one.
  HWY_INLINE void add(__m512i pixels, __mmask64 selected, std::size_t& queued) {
    _mm512_storeu_si512(&queue_[queued], _mm512_maskz_compress_epi8(selected, pixels));
    queued += static_cast<std::size_t>(std::popcount(selected));
    if (queued < kBlock) return;
    count_block();
    queued -= kBlock;
  }

  void finish(std::size_t queued, std::uint32_t* counts) {
    // The last block is filled up with the quarter's first level, which is then taken off again.
    std::fill(&queue_[queued], &queue_[kBlock], 0);
    if (queued > 0) count_block();
    for (std::size_t digit = 0; digit < kDigits; ++digit) count_bits(digits_[digit], 1U << digit);
    if (queued > 0) counts_[0] -= static_cast<std::uint32_t>(kBlock - queued);
    std::ranges::copy(counts_, counts);
  }

 private:
  static constexpr std::size_t kLanes = 8;
  static constexpr std::size_t kDigits = 7;
  static constexpr std::size_t kBlock = kLanes << kDigits;

  /// Adds 2^kDigit pixels in each lane to the lower digits, and returns what they carry into digit number kDigit.
  template <std::size_t kDigit>
  HWY_INLINE static __m512i add_up(const std::uint8_t* pixels, __m512i* digits) {
    if constexpr (kDigit == 0) {
      const __m128i eight = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(pixels));
      return _mm512_maskz_rolv_epi64(0xFF, _mm512_set1_epi64(1), _mm512_maskz_cvtepu8_epi64(0xFF, eight));
    } else {
      constexpr int kParity = 0x96;
      constexpr int kMajority = 0xE8;
      const __m512i first = add_up<kDigit - 1>(pixels, digits);
      const __m512i second = add_up<kDigit - 1>(pixels + (kLanes << (kDigit - 1)), digits);
      const __m512i before = digits[kDigit - 1];
      digits[kDigit - 1] = _mm512_ternarylogic_epi64(before, first, second, kParity);
      return _mm512_ternarylogic_epi64(before, first, second, kMajority);
    }
  }

  void count_bits(__m512i lanes, std::uint32_t weight) {
    hn::Vec<Bytes> set = hn::Zero(Bytes());
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      set.raw = _mm512_mask_add_epi8(set.raw, static_cast<__mmask64>(lanes[lane]), set.raw, _mm512_set1_epi8(1));
    }
    const auto by_position = std::bit_cast<std::array<std::uint8_t, kCacheLine>>(set.raw);
    for (std::size_t i = 0; i < kCacheLine; ++i) counts_[i] += by_position[i] * weight;
  }

  HWY_NOINLINE void count_block() {
    __m512i digits[kDigits];  // a copy that the queue's bytes cannot alias, and so stays in registers
    std::copy_n(digits_, kDigits, digits);
    count_bits(add_up<kDigits>(queue_.data(), digits), 1U << kDigits);
    std::copy_n(digits, kDigits, digits_);
    std::memcpy(queue_.data(), &queue_[kBlock], kCacheLine);
  }

  __m512i digits_[kDigits]{};  ///< bit i of each lane of digits_[d] is binary digit d of a count of level i
  std::array<std::uint32_t, kCacheLine> counts_{};
  std::array<std::uint8_t, kBlock + kCacheLine> queue_;
};

class Counter {
 public:
  static constexpr bool kWastesLanesOnShortRows = true;

  HWY_NOINLINE void add(const std::uint8_t* pixels, std::size_t count, std::size_t ahead) {
    std::array<std::size_t, 4> queued = queued_;  // a copy that stays in registers
    const auto sort = [&](std::size_t x, __mmask64 present) AMASIA_INLINED {
      hwy::Prefetch(pixels + ahead + x);
      const __m512i levels = _mm512_maskz_loadu_epi8(present, pixels + x);
      const __mmask64 high = _mm512_movepi8_mask(levels);
      const __mmask64 odd = _mm512_movepi8_mask(_mm512_add_epi8(levels, levels));
      quarters_[0].add(levels, present & ~(high | odd), queued[0]);
      quarters_[1].add(levels, ~high & odd, queued[1]);
      quarters_[2].add(levels, high & ~odd, queued[2]);
      quarters_[3].add(levels, high & odd, queued[3]);
    };
    std::size_t x = 0;
    for (; x + kCacheLine <= count; x += kCacheLine) sort(x, ~__mmask64{0});
    if (x < count) sort(x, (__mmask64{1} << (count - x)) - 1);
    queued_ = queued;
  }

  Counts finish() {
    Counts counts;
    for (std::size_t i = 0; i < 4; ++i) quarters_[i].finish(queued_[i], &counts[i * kCacheLine]);
    return counts;
  }

 private:
  std::array<QuarterCounter, 4> quarters_;
  std::array<std::size_t, 4> queued_{};
};
#else
/// Neighbouring pixels go to eight sets of bins, so that equal levels do not wait for each other.
class Counter {
 public:
  static constexpr bool kWastesLanesOnShortRows = false;

  HWY_NOINLINE void add(const std::uint8_t* pixels, std::size_t count, std::size_t ahead) {
    std::size_t x = 0;
    for (; x + kCacheLine <= count; x += kCacheLine) {
      hwy::Prefetch(pixels + ahead + x);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kCacheLine; i += kSets) add_to_each_set(pixels + x + i);
    }
    hwy::Prefetch(pixels + ahead + x);
    for (; x + kSets <= count; x += kSets) add_to_each_set(pixels + x);
    for (; x < count; ++x) ++bins_[x % kSets][pixels[x]];
  }

  Counts finish() {
    Counts counts{};
    for (const auto& set : bins_) {
      for (std::size_t level = 0; level < kLevels; ++level) counts[level] += set[level];
    }
    return counts;
  }

 private:
  static constexpr std::size_t kSets = 8;

  HWY_INLINE void add_to_each_set(const std::uint8_t* pixels) {
    for (std::size_t i = 0; i < kSets; i += 4) {
      std::uint32_t four = 0;
      std::memcpy(&four, pixels + i, sizeof(four));
      for (std::size_t byte = 0; byte < 4; ++byte) ++bins_[i + byte][four >> (8 * byte) & 255];
    }
  }

  // The padding keeps a level's bins from lying 4 KiB apart, where a load seems to depend on the store before it.
  std::array<std::array<std::uint32_t, kLevels + 16>, kSets> bins_{};
};
#endif

Counts count_rows(ImageView<const std::uint8_t> image, Band band) {
  const std::size_t cols = image.size.cols;
  // So few pixels would not pay for setting up a Counter.
  if (constexpr std::size_t kFew = 1024; (band.end - band.begin) * cols <= kFew) {
    Counts counts{};
    for (std::size_t y = band.begin; y < band.end; ++y) {
      for (const std::uint8_t level : std::span(image.row(y), cols)) ++counts[level];
    }
    return counts;
  }
  Counter counter;
  if (!Counter::kWastesLanesOnShortRows || is_packed(image) || cols > PackedRows::kMostCols) {
    const std::size_t ahead = prefetch_distance(image);
    const Run run(band, cols, is_packed(image));
    for (std::size_t y = band.begin; y < band.end; y += run.rows) counter.add(image.row(y), run.pixels, ahead);
  } else {
    PackedRows packed;
    for (std::size_t y = band.begin; y < band.end; y += PackedRows::most_rows(cols)) {
      const std::size_t rows = std::min(PackedRows::most_rows(cols), band.end - y);
      packed.gather(image, y, rows);
      counter.add(packed.data(), rows * cols, 0);
    }
  }
  return counter.finish();
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(count_rows);

Counts count_band(ImageView<const std::uint8_t> image, Band band) {
  return HWY_DYNAMIC_DISPATCH(count_rows)(image, band);
}

}  // namespace amasia::openmp
#endif
