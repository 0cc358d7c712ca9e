// Moving rows of any length and alignment between memory and vectors.

#if defined(AMASIA_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_ROWS_INL
#undef AMASIA_ROWS_INL
#else
#define AMASIA_ROWS_INL
#endif

#include <hwy/cache_control.h>

#include "openmp/runtime/runs.hpp"
#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// From this many cache lines on, a row's ends cost little beside its middle.
inline constexpr std::size_t kLongRowLines = 16;

/// Asks for the lines of a short row, whose vectors are too few, and overlap too much, to do that on their way.
template <class T>
HWY_INLINE void prefetch_if_short(const T* row, std::size_t count) {
  constexpr std::size_t kLine = kCacheLine / sizeof(T);
  if (count >= kLongRowLines * kLine) return;
  for (std::size_t x = 0; x < count; x += kLine) prefetch(row + x);
  prefetch(row + count - 1);
}

/// The samples of a run that fill whole cache lines. Only those may be streamed: mixing two kinds of store in a line is
/// slow.
struct WholeLines {
  std::size_t begin;
  std::size_t end;

  template <class T>
  WholeLines(const T* run, std::size_t count)
      : begin(std::min(-reinterpret_cast<std::uintptr_t>(run) % kCacheLine / sizeof(T), count)),
        end(count - (count - begin) % (kCacheLine / sizeof(T))) {}
};

/// Fills `count` samples with `compute(x, lanes)`: the vector that starts at `to + x`, of which `lanes` are wanted. If
/// `stream`, call hwy::FlushStream() later. A row that will be written later is `ahead` samples on.
template <class D, class Compute>
HWY_INLINE void write_vectors(D d, hn::TFromD<D>* to, std::size_t count, std::size_t ahead, bool stream,
                              const Compute& compute) {
  constexpr std::size_t kStep = kLanes<D>;
  constexpr std::size_t kLine = kCacheLine / sizeof(*to);
  const auto write_part = [&](std::size_t x, std::size_t end) AMASIA_INLINED {
    for (; x + kStep <= end; x += kStep) hn::StoreU(compute(x, kStep), d, to + x);
    if (x == end) return;
    if (kMasksAreSafe<D> || count < kStep) {
      store_first(compute(x, end - x), d, to + x, end - x);
    } else {
      x = std::min(x, count - kStep);
      hn::StoreU(compute(x, kStep), d, to + x);
    }
  };
  const WholeLines lines(to, count);
  const bool is_short = count < 4 * kLine;
  // Without masks, the vectors at the ends reach into the lines beside them, which are then fetched after all.
  const bool ends_cost_little = kMasksAreSafe<D> ? !is_short : count >= kLongRowLines * kLine;
  stream = stream && (ends_cost_little || lines.end - lines.begin == count);
  // Lines that are not streamed must be fetched, and the processor foresees those only if they follow each other.
  if (!stream) prefetch_if_short(to + ahead, count);
  if (!stream && is_short) {
    write_part(0, count);  // aligning so few vectors would add one
    return;
  }
  if (stream && lines.begin > 0) hwy::Prefetch(to + ahead);
  if (stream && lines.end < count) hwy::Prefetch(to + ahead + lines.end);
  write_part(0, lines.begin);
  for (std::size_t x = lines.begin; x < lines.end; x += kStep) {
    const auto vector = compute(x, kStep);
    stream ? hn::Stream(vector, d, to + x) : hn::Store(vector, d, to + x);
  }
  write_part(lines.end, count);
}

/// For short rows, to or from a buffer in which they are packed.
HWY_INLINE void copy_row(const std::uint8_t* from, std::uint8_t* to, std::size_t count) {
  const Bytes d;
  if (count >= kLanes<Bytes>) {
    for (std::size_t x = 0; x + kLanes<Bytes> < count; x += kLanes<Bytes>)
      hn::StoreU(hn::LoadU(d, from + x), d, to + x);
    hn::StoreU(hn::LoadU(d, from + count - kLanes<Bytes>), d, to + count - kLanes<Bytes>);
  } else if constexpr (kMasksAreSafe<Bytes>) {
    store_first(load_first(d, from, count), d, to, count);
  } else {
    std::copy_n(from, count, to);
  }
}

/// Short rows that have gaps between them, copied together so that a loop can take them as one and waste no lanes.
class PackedRows {
 public:
  /// Longer rows waste less than the copy costs.
  static constexpr std::size_t kMostCols = 320;

  static constexpr std::size_t most_rows(std::size_t cols) { return kCapacity / cols; }

  /// Two vectors can be read or written beyond the rows.
  std::uint8_t* data() { return bytes_.data(); }

  HWY_INLINE void gather(ImageView<const std::uint8_t> image, std::size_t first, std::size_t rows) {
    const std::size_t ahead = prefetch_distance(image);
    for (std::size_t y = 0; y < rows; ++y) {
      prefetch_if_short(image.row(first + y) + ahead, image.size.cols);
      copy_row(image.row(first + y), &bytes_[y * image.size.cols], image.size.cols);
    }
  }

  HWY_INLINE void scatter(ImageView<std::uint8_t> image, std::size_t first, std::size_t rows) const {
    const std::size_t ahead = prefetch_distance(image);
    for (std::size_t y = 0; y < rows; ++y) {
      prefetch_if_short(image.row(first + y) + ahead, image.size.cols);
      copy_row(&bytes_[y * image.size.cols], image.row(first + y), image.size.cols);
    }
  }

 private:
  static constexpr std::size_t kCapacity = 4096;

  alignas(64) std::array<std::uint8_t, kCapacity + 2 * kLanes<Bytes>> bytes_;
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
