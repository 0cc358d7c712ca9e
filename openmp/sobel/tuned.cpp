// A thread owns a band of the rows of all frames, and computes a full vector of bytes at a time. The roots of one
// vector overlap the sums of the next. Short rows are taken as one long row, in which a mask clears the border pixels.
// With AVX-512, large outputs stream past the caches. Bound by arithmetic.

#include <algorithm>
#include <array>

#include "amasia/sobel.hpp"
#include "core/kernels/tiny_images.hpp"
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

  /// For the vector that starts `x` pixels after a row's second one.
  [[nodiscard]] HWY_INLINE hn::Vec<Bytes> at(std::size_t x) const {
    return hn::LoadU(Bytes(), &keep_[static_cast<std::uint32_t>(x) % cols_]);
  }

 private:
  std::uint32_t cols_;
  std::array<std::uint8_t, kMostCols + kStep + 1> keep_;
};

bool suits_streaming(const std::uint8_t* corner, std::size_t stride, const std::uint8_t* out, std::size_t count) {
  // The halves of a line would be streamed too far apart in time to be combined.
  if (kStep < kCacheLine || count < kLongRowLines * kCacheLine) return false;
  // A load waits for a recent store to the same place in another page, and streamed stores are slow to finish.
  const auto trails_the_stores = [&](const std::uint8_t* row) {
    constexpr std::size_t kUnfinishedBytes = 8 * kCacheLine;
    const auto lead = reinterpret_cast<std::uintptr_t>(out) - reinterpret_cast<std::uintptr_t>(row);
    return (lead - kStep) % kPage <= kUnfinishedBytes;
  };
  return std::ranges::none_of(std::array{corner, corner + stride, corner + 2 * stride}, trails_the_stores);
}

/// Fills `count` pixels, at least a vector's worth, with `mask(levels, x)`. `corner` is above and to the left of the
/// first. The vectors at the ends overlap their neighbours, so that all the others are aligned.
template <class Mask>
HWY_INLINE void sobel_run(const std::uint8_t* corner, std::size_t stride, std::size_t ahead, std::uint8_t* out,
                          std::size_t count, bool stream, const Mask& mask) {
  const auto write_end = [&](std::size_t begin, std::size_t end) AMASIA_INLINED {
    for (std::size_t next = begin; next < end; next += kStep) {
      const std::size_t x = std::min(next, count - kStep);
      hn::StoreU(mask(magnitudes(squares_at(corner + x, stride)), x), Bytes(), out + x);
    }
  };
  const WholeLines lines(out, count);
  write_end(0, lines.begin);
  write_end(lines.end, count);
  if (lines.begin == lines.end) return;

  stream = stream && suits_streaming(corner, stride, out, count);
  const auto finish = [&](const EvenOddSquares& squares, std::size_t x) AMASIA_INLINED {
    const auto levels = mask(magnitudes(squares), x);
    stream ? hn::Stream(levels, Bytes(), out + x) : hn::Store(levels, Bytes(), out + x);
  };
  const std::uint8_t* upcoming = corner + 2 * stride + ahead;
  EvenOddSquares begun = squares_at(corner + lines.begin, stride);
  for (std::size_t x = lines.begin + kStep; x < lines.end; x += kStep) {
    hwy::Prefetch(upcoming + x);
    // These loads come first. After the store they would wait for it, where input and output lie alike in their pages.
    const EvenOddSquares next = squares_at(corner + x, stride);
    finish(begun, x - kStep);
    begun = next;
  }
  finish(begun, lines.end - kStep);
}

// These make a band of inner rows.

HWY_NOINLINE void sobel_long_rows(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band rows,
                                  bool stream) {
  const std::size_t cols = input.size.cols;
  for (std::size_t y = rows.begin; y < rows.end; ++y) {
    std::uint8_t* out = output.row(y);
    out[0] = out[cols - 1] = 0;
    sobel_run(input.row(y - 1), input.stride, prefetch_distance(input), out + 1, cols - 2, stream,
              [](hn::Vec<Bytes> levels, std::size_t /*x*/) AMASIA_INLINED { return levels; });
  }
}

/// For rows of a few vectors: the roots of a row's last vector overlap the sums of the next row's first.
HWY_NOINLINE void sobel_short_rows(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band rows) {
  const std::size_t cols = input.size.cols;
  const std::size_t ahead = prefetch_distance(input);
  const std::size_t output_ahead = prefetch_distance(output);
  std::array<std::uint8_t, kStep> unused;
  std::uint8_t* unfinished = unused.data();
  EvenOddSquares begun = squares_at(input.row(rows.begin - 1), input.stride);
  for (std::size_t y = rows.begin; y < rows.end; ++y) {
    const std::uint8_t* above = input.row(y - 1);
    std::uint8_t* out = output.row(y);
    out[0] = out[cols - 1] = 0;
    for (std::size_t next = 0; next < cols - 2; next += kStep) {
      const std::size_t x = std::min(next, cols - 2 - kStep);
      prefetch(above + ahead + x + kStep);
      prefetch(out + output_ahead + x + kStep);
      hn::StoreU(magnitudes(begun), Bytes(), unfinished);
      begun = squares_at(above + x, input.stride);
      unfinished = out + 1 + x;
    }
    prefetch(above + ahead);
    prefetch(out + output_ahead);
  }
  hn::StoreU(magnitudes(begun), Bytes(), unfinished);
}

/// For rows whose inner pixels fill most of one vector.
HWY_NOINLINE void sobel_masked_rows(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band rows) {
  const std::size_t cols = input.size.cols;
  const std::size_t ahead = prefetch_distance(input);
  const std::size_t output_ahead = prefetch_distance(output);
  const auto begin_row = [=](std::size_t row) AMASIA_INLINED {
    return squares_of([=](std::size_t y, std::size_t x) AMASIA_INLINED {
      return load_first(Bytes(), input.row(row - 1 + y) + x, std::min(kStep, cols - x));
    });
  };
  EvenOddSquares begun = begin_row(rows.begin);
  for (std::size_t y = rows.begin; y < rows.end; ++y) {
    std::uint8_t* out = output.row(y);
    prefetch_if_short(input.row(y) + ahead, cols);
    prefetch_if_short(out + output_ahead, cols);
    out[0] = out[cols - 1] = 0;
    store_first(magnitudes(begun), Bytes(), out + 1, cols - 2);
    begun = begin_row(std::min(y + 1, rows.end - 1));
  }
}

/// `count` pixels of packed rows, at least two more than a vector's worth. `above` is the row before the first.
HWY_NOINLINE void sobel_joined_rows(const std::uint8_t* above, std::size_t cols, std::uint8_t* out, std::size_t count,
                                    const InnerColumns& inner, std::size_t ahead, bool stream) {
  out[0] = out[count - 1] = 0;
  sobel_run(above, cols, ahead, out + 1, count - 2, stream,
            [&](hn::Vec<Bytes> levels, std::size_t x) AMASIA_INLINED { return hn::And(levels, inner.at(x)); });
}

void sobel_through_buffers(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band rows,
                           const InnerColumns& inner) {
  const std::size_t cols = input.size.cols;
  const std::size_t most = PackedRows::most_rows(cols) - 2;
  PackedRows from;
  PackedRows to;
  for (std::size_t y = rows.begin; y < rows.end; y += most) {
    const std::size_t count = std::min(most, rows.end - y);
    from.gather(input, y - 1, count + 2);
    sobel_joined_rows(from.data(), cols, to.data(), std::max(count * cols, kStep + 2), inner, 0, false);
    to.scatter(output, y, count);
  }
}

void sobel_band(BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, Band band, bool stream) {
  const Size size = input.size.frame;
  const bool can_join = is_packed(input.frame(0)) && is_packed(output.frame(0)) && size.cols <= InnerColumns::kMostCols;
  const InnerColumns inner(std::clamp<std::size_t>(size.cols, 3, InnerColumns::kMostCols));
  for_each_frame(band, size.rows, [&](std::size_t frame, Band rows) {
    const auto in = input.frame(frame);
    const auto out = output.frame(frame);
    const auto clear = [&](std::size_t y) { std::fill_n(out.row(y), size.cols, 0); };
    while (rows.begin < rows.end && (rows.begin == 0 || size.cols < 3)) clear(rows.begin++);
    if (rows.begin < rows.end && rows.end == size.rows) clear(--rows.end);
    if (rows.begin == rows.end) return;
    const std::size_t pixels = (rows.end - rows.begin) * size.cols;
    if (can_join && pixels >= kStep + 2) {
      sobel_joined_rows(in.row(rows.begin - 1), size.cols, out.row(rows.begin), pixels, inner, prefetch_distance(in),
                        stream);
    } else if (size.cols < kStep + 2) {
      const bool fills_half = kMasksAreSafe<Bytes> && size.cols > kStep / 2;
      fills_half ? sobel_masked_rows(in, out, rows) : sobel_through_buffers(in, out, rows, inner);
    } else if (size.cols < 2 * kLongRowLines * kCacheLine) {
      sobel_short_rows(in, out, rows);
    } else {
      sobel_long_rows(in, out, rows, stream);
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

Pipeline plan_sobel(Runtime& runtime, const Sobel& settings, BatchSize size) {
  if (is_tiny(size, kTinyForThread * runtime.team().size())) return plain_pipeline(runtime, settings, size);
  return {
      {"sobel", [size, team = runtime.team(), stream = runtime.should_stream(size.pixels())](const Operands& images) {
         team.share(size.frames * size.frame.rows, [&](Band band) {
           HWY_DYNAMIC_DISPATCH(sobel_band)(batch_of<const std::uint8_t>(images.input),
                                            batch_of<std::uint8_t>(images.output), band, stream);
         });
       }}};
}

}  // namespace

Implementations tuned_sobel() { return vectorized(implement(plan_sobel)); }

}  // namespace amasia::openmp
#endif
