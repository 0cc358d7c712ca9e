// From a row of levels to bits, and from bits and their runs' labels back to pixels.

#if defined(AMASIA_LABEL_PIXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_LABEL_PIXELS_INL
#undef AMASIA_LABEL_PIXELS_INL
#else
#define AMASIA_LABEL_PIXELS_INL
#endif

#include <bit>
#include <cstring>

#include "core/kernels/label_math.hpp"
#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

using Word = std::uint64_t;
inline constexpr std::size_t kWordPixels = 64;

/// The bits past the last column are 0. The row `ahead` pixels on is wanted later.
template <class T>
HWY_INLINE void find_foreground(const T* levels, std::size_t cols, std::size_t ahead, T threshold, Word* words) {
  using Samples = hn::ScalableTag<T>;
  const Samples d;
  const auto limit = hn::Set(d, threshold);
  for (std::size_t x = 0; x < cols; x += kWordPixels) {
    for (std::size_t i = 0; i < kWordPixels; i += kCacheLine / sizeof(T)) prefetch(levels + x + i + ahead);
    Word word = 0;
    for (std::size_t i = 0; i < kWordPixels && x + i < cols; i += kLanes<Samples>) {
      Word part = 0;
      hn::StoreMaskBits(d, hn::Gt(load_up_to(d, levels + x + i, cols - x - i), limit),
                        reinterpret_cast<std::uint8_t*>(&part));
      word |= part << i;
    }
    words[x / kWordPixels] = cols - x < kWordPixels ? word & ((Word{1} << (cols - x)) - 1) : word;
  }
}

/// Writes a row. `labels` has one for each of its runs, and can be read from one before them to a vector after. The
/// words can be read one past their end. If `stream`, call hwy::FlushStream() later.
HWY_INLINE void spread_labels(const Word* words, const std::uint32_t* labels, std::uint32_t* to, std::size_t cols,
                              bool stream) {
  const UInts d;
  constexpr std::size_t kStep = kLanes<UInts>;
  const auto own_bits = hn::Set(d, 1) << hn::Iota(d, 0);
  const auto bits_so_far = own_bits + own_bits - hn::Set(d, 1);
  std::uint32_t before = 0;
  const auto next = [&](std::size_t x, std::size_t count) AMASIA_INLINED {
    std::uint32_t pixels = 0;
    std::memcpy(&pixels, reinterpret_cast<const char*>(words) + x / 8, sizeof(pixels));
    pixels = pixels >> x % 8 & ((1U << count) - 1);
    const std::uint32_t starts = run_starts(pixels, before);
    const auto runs = hn::IndicesFromVec(d, hn::PopulationCount(hn::Set(d, starts) & bits_so_far));
    const auto found = hn::TableLookupLanes(hn::LoadU(d, labels - 1), runs);
    labels += std::popcount(starts);
    before = pixels >> (count - 1);
    return hn::IfThenElseZero(hn::TestBit(hn::Set(d, pixels), own_bits), found);
  };
  const auto write_part = [&](std::size_t x, std::size_t end) AMASIA_INLINED {
    for (; x + kStep <= end; x += kStep) hn::StoreU(next(x, kStep), d, to + x);
    if (x < end) store_first(next(x, end - x), d, to + x, end - x);
  };
  const WholeLines lines(to, cols);
  write_part(0, lines.begin);
  for (std::size_t x = lines.begin; x < lines.end; x += kStep) {
    const auto vector = next(x, kStep);
    stream ? hn::Stream(vector, d, to + x) : hn::Store(vector, d, to + x);
  }
  write_part(lines.end, cols);
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
