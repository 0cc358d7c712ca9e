// A thread owns a band of the rows of all frames, and computes a full vector of bytes at a time. The roots of one
// vector overlap the sums of the next. Packed rows are taken as one long row, in which a mask clears the border pixels,
// and narrow rows are packed for that. With AVX-512, large outputs stream past the caches. Bound by arithmetic.

#include <algorithm>
#include <array>
#include <utility>

#include "amasia/sobel.hpp"
#include "core/planning/tiny_images.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/sobel/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"
#include "openmp/sobel/magnitudes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

constexpr std::size_t kStep = kLanes<Bytes>;

/// For packed rows taken as one: which pixels of a vector are not in a first or last column.
class InnerColumns {
 public:
  /// Longer rows gain nothing from being joined.
  static constexpr std::size_t kMostCols = 4096;

  explicit InnerColumns(std::size_t cols) : cols_(static_cast<std::uint32_t>(cols)) {
    std::fill_n(keep_.begin(), cols + kStep, 255);
    for (std::size_t x = cols - 2; x < cols + kStep; x += cols) keep_[x] = keep_[x + 1] = 0;
  }

  [[nodiscard]] std::size_t cols() const { return cols_; }

  /// For the vector that starts `x` pixels after a row's second one.
  [[nodiscard]] HWY_INLINE hn::Vec<Bytes> at(std::size_t x) const {
    return hn::LoadU(Bytes(), &keep_[static_cast<std::uint32_t>(x) % cols_]);
  }

 private:
  std::uint32_t cols_;
  std::array<std::uint8_t, kMostCols + kStep + 1> keep_;
};

/// For the pixels from `out` on. `corner` is above and to the left of the first.
bool suits_streaming(const std::uint8_t* corner, std::size_t stride, const std::uint8_t* out) {
  // The halves of a line would be streamed too far apart in time to be combined.
  if (kStep < kCacheLine) return false;
  // A load waits for a recent store to the same place in another page, and streamed stores are slow to finish.
  const auto trails_the_stores = [&](const std::uint8_t* row) {
    constexpr std::size_t kUnfinishedBytes = 8 * kCacheLine;
    const auto lead = reinterpret_cast<std::uintptr_t>(out) - reinterpret_cast<std::uintptr_t>(row);
    return (lead - kStep) % kPage <= kUnfinishedBytes;
  };
  return std::ranges::none_of(std::array{corner, corner + stride, corner + 2 * stride}, trails_the_stores);
}

/// Fills `output` with `mask(levels, x)`. `above` is the input row before its first. Without masked loads, a row needs
/// a vector's worth of inner pixels.
template <class Mask>
HWY_NOINLINE void sobel_rows(const std::uint8_t* above, std::size_t stride, const ImageView<std::uint8_t> output,
                             std::size_t ahead, bool stream, const Mask mask) {
  const std::size_t inner = output.size.cols - 2;
  const std::size_t lanes = kMasksAreSafe<Bytes> ? std::min(inner, kStep) : kStep;
  const std::size_t output_ahead = prefetch_distance(output);
  const bool is_long = inner >= kLongRowLines * kCacheLine;

  // Each round begins one vector and finishes the one before it, which may be in the row above. The first round has
  // none to finish, and writes zeros that the second replaces.
  std::uint8_t* unfinished = output.data + 1;
  std::size_t unfinished_x = 0;
  EvenOddSquares begun{};
  for (std::size_t y = 0; y < output.size.rows; ++y) {
    const std::uint8_t* corner = above + y * stride;
    std::uint8_t* out = output.row(y);
    const bool streams = stream && is_long && suits_streaming(corner, stride, out + 1);
    prefetch_if_short(out + output_ahead, output.size.cols);
    prefetch(corner + ahead + inner + 1);
    out[0] = out[inner + 1] = 0;
    // A long row's second vector overlaps its first, so that the others are aligned.
    std::size_t excess = is_long ? reinterpret_cast<std::uintptr_t>(out + 1) % kStep : 0;
    for (std::size_t next = 0; next < inner; next += kStep - std::exchange(excess, 0)) {
      const std::size_t x = std::min(next, inner - lanes);
      hwy::Prefetch(corner + ahead + x);
      // After the store, these loads would wait for it, where input and output lie alike in their pages.
      const EvenOddSquares squares = squares_at(corner + x, stride, lanes);
      const auto levels = mask(magnitudes(begun), unfinished_x);
      if (streams && reinterpret_cast<std::uintptr_t>(unfinished) % kCacheLine == 0) {
        hn::Stream(levels, Bytes(), unfinished);
      } else {
        store_up_to(levels, Bytes(), unfinished, lanes);
      }
      begun = squares;
      unfinished = out + 1 + x;
      unfinished_x = x;
    }
  }
  store_up_to(mask(magnitudes(begun), unfinished_x), Bytes(), unfinished, lanes);
}

/// Takes `count` pixels of packed rows as one row. They are at least two more than a vector's worth.
void sobel_joined_rows(const std::uint8_t* above, std::uint8_t* out, std::size_t count, const InnerColumns& inner,
                       std::size_t ahead, bool stream) {
  sobel_rows(above, inner.cols(), {out, {1, count}, count}, ahead, stream,
             [&](hn::Vec<Bytes> levels, std::size_t x) AMASIA_INLINED { return hn::And(levels, inner.at(x)); });
}

/// Narrow rows with gaps between them are packed first.
void sobel_copied_rows(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band rows,
                       const InnerColumns& inner) {
  const std::size_t cols = input.size.cols;
  const std::size_t most = PackedRows::most_rows(cols) - 2;
  PackedRows from;
  PackedRows to;
  for (std::size_t y = rows.begin; y < rows.end; y += most) {
    const std::size_t count = std::min(most, rows.end - y);
    from.gather(input, y - 1, count + 2);
    sobel_joined_rows(from.data(), to.data(), std::max(count * cols, kStep + 2), inner, 0, false);
    to.scatter(output, y, count);
  }
}

void sobel_band(BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, Band band, bool stream) {
  constexpr std::size_t kFewestColsAlone = kMasksAreSafe<Bytes> ? kStep / 2 + 1 : kStep + 2;
  const Size size = input.size.frame;
  const bool can_join = is_packed(input.frame(0)) && is_packed(output.frame(0)) && size.cols <= InnerColumns::kMostCols;
  const InnerColumns inner(std::clamp<std::size_t>(size.cols, 3, InnerColumns::kMostCols));
  const std::size_t ahead = 2 * input.stride + prefetch_distance(input.frame(0));  // from the top row of three
  for_each_frame(band, size.rows, [&](std::size_t frame, Band rows) {
    const auto in = input.frame(frame);
    const auto out = output.frame(frame);
    const auto clear = [&](std::size_t y) { std::fill_n(out.row(y), size.cols, 0); };
    while (rows.begin < rows.end && (rows.begin == 0 || size.cols < 3)) clear(rows.begin++);
    if (rows.begin < rows.end && rows.end == size.rows) clear(--rows.end);
    if (rows.begin == rows.end) return;
    const Size part{rows.end - rows.begin, size.cols};
    if (can_join && part.pixels() >= kStep + 2) {
      sobel_joined_rows(in.row(rows.begin - 1), out.row(rows.begin), part.pixels(), inner, ahead, stream);
    } else if (size.cols < kFewestColsAlone) {
      sobel_copied_rows(in, out, rows, inner);
    } else {
      sobel_rows(in.row(rows.begin - 1), in.stride, {out.row(rows.begin), part, out.stride}, ahead, stream,
                 [](hn::Vec<Bytes> levels, std::size_t /*x*/) AMASIA_INLINED { return levels; });
    }
  });
  hwy::FlushStream();
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(sobel_band);

Pipeline plan_sobel(Runtime& runtime, const Sobel& settings, BatchSize size, Workspace& workspace) {
  if (is_tiny(size, kTinyForThread * runtime.team().size())) return plain_pipeline(runtime, settings, size, workspace);
  return {
      {"sobel", [size, team = runtime.team(), stream = runtime.should_stream(size.pixels())](const Operands& images) {
         team.share(size.frames * size.frame.rows, [&](Band band) {
           HWY_DYNAMIC_DISPATCH(sobel_band)(batch_of<const std::uint8_t>(images.input()),
                                            batch_of<std::uint8_t>(images.output()), band, stream);
         });
       }}};
}

}  // namespace

Implementations tuned_sobel() { return vectorized(implement(plan_sobel)); }

}  // namespace amasia::openmp
#endif
