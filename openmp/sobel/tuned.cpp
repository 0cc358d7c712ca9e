// A thread owns a band of the rows of all frames, and computes a full vector of bytes at a time in 16-bit lanes, the
// even pixels apart from the odd ones. One instruction squares and adds gx and gy. The roots of one vector overlap the
// sums of the next. Packed rows are taken as one long row, in which a mask clears the border pixels. With AVX-512,
// large outputs stream past the caches. Bound by arithmetic.

#include <algorithm>
#include <array>
#include <optional>

#include "amasia/sobel.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/sobel/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

using Sums = hn::Vec<Shorts>;

HWY_INLINE hn::Vec<Ints> floor_root(hn::Vec<Floats> squares) { return truncated(hn::Sqrt(squares)); }

/// The same up to 255, from x86's estimate and one step of Newton's method, which leave the slow divider free. Adding
/// 1/2 keeps the root 0.0009 from any whole number, and the error is under 0.0002.
HWY_INLINE hn::Vec<Ints> estimated_floor_root(hn::Vec<Floats> squares) {
  const Floats d;
  const auto quarter = hn::MulAdd(squares, hn::Set(d, 0.25F), hn::Set(d, 0.125F));
  const auto reciprocal = hn::ApproximateReciprocalSqrt(quarter);
  const auto half_root = hn::Mul(quarter, reciprocal);
  return truncated(hn::Mul(half_root, hn::NegMulAdd(half_root, reciprocal, hn::Set(d, 3))));
}

/// gx^2 + gy^2, where the two stand side by side in `pairs`.
HWY_INLINE hn::Vec<Floats> sum_of_squares(Sums pairs) {
  auto rest = hn::Zero(Ints());
  const auto part = hn::ReorderWidenMulAccumulate(Ints(), pairs, pairs, hn::Zero(Ints()), rest);
  return hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(part, rest));
}

struct Squares {
  hn::Vec<Floats> lower;
  hn::Vec<Floats> upper;
};

struct EvenOddSquares {
  Squares even;
  Squares odd;
};

/// Half of the roots are estimated, where that is quick, so that the divider and the multipliers work side by side.
HWY_INLINE hn::Vec<Bytes> magnitudes(const EvenOddSquares& squares) {
  const auto levels = [](const Squares& of) HWY_ATTR {
    const auto upper = HWY_TARGET <= HWY_AVX2 ? estimated_floor_root(of.upper) : floor_root(of.upper);
    return hn::Min(hn::ReorderDemote2To(Shorts(), floor_root(of.lower), upper), hn::Set(Shorts(), 255));
  };
  return hn::BitCast(Bytes(), hn::Or(levels(squares.even), hn::ShiftLeft<8>(levels(squares.odd))));
}

struct Column {
  Sums above;
  Sums here;
  Sums below;
};

/// Every second pixel of three rows, from column kFirst on.
template <std::size_t kFirst, class Load>
HWY_INLINE Column column_at(const std::uint8_t* corner, std::size_t stride, const Load& load) {
  const auto in_row = [=](std::size_t y) HWY_ATTR {
    const EvenOdd pixels = split_even_odd(load(corner + y * stride, kFirst / 2 * 2));
    return kFirst % 2 == 0 ? pixels.even : pixels.odd;
  };
  return {in_row(0), in_row(1), in_row(2)};
}

/// The two filters share their diagonal differences.
HWY_INLINE Squares pixel(const Column& left, const Column& centre, const Column& right) {
  const Sums falling = hn::Sub(right.below, left.above);
  const Sums rising = hn::Sub(right.above, left.below);
  const Sums across = hn::Sub(right.here, left.here);
  const Sums down = hn::Sub(centre.below, centre.above);
  const Sums gx = hn::Add(hn::Add(falling, rising), hn::Add(across, across));
  const Sums gy = hn::Add(hn::Sub(falling, rising), hn::Add(down, down));
  return {sum_of_squares(hn::InterleaveLower(Shorts(), gx, gy)), sum_of_squares(hn::InterleaveUpper(Shorts(), gx, gy))};
}

/// For a vector of pixels. `corner` is above and to the left of the first.
template <class Load>
HWY_INLINE EvenOddSquares squares_at(const std::uint8_t* corner, std::size_t stride, const Load& load) {
  const Column first = column_at<0>(corner, stride, load);
  const Column second = column_at<1>(corner, stride, load);
  const Column third = column_at<2>(corner, stride, load);
  const Column fourth = column_at<3>(corner, stride, load);
  return {pixel(first, second, third), pixel(second, third, fourth)};
}

constexpr std::size_t kStep = kLanes<Bytes>;

HWY_INLINE hn::Vec<Bytes> load_whole(const std::uint8_t* from, std::size_t skipped) {
  return hn::LoadU(Bytes(), from + skipped);
}

/// The inner pixels of a row that has fewer than a vector of them.
HWY_INLINE void sobel_short_row(const std::uint8_t* above, std::size_t stride, std::uint8_t* out, std::size_t cols) {
  if constexpr (kMasksAreSafe<Bytes>) {
    const auto load = [=](const std::uint8_t* from, std::size_t skipped)
                          HWY_ATTR { return load_first(Bytes(), from + skipped, std::min(kStep, cols - skipped)); };
    store_first(magnitudes(squares_at(above, stride, load)), Bytes(), out + 1, cols - 2);
  } else {
    constexpr std::size_t kWide = kStep + 2;
    std::array<std::uint8_t, 3 * kWide> rows{};
    for (std::size_t i = 0; i < 3; ++i) std::copy_n(above + i * stride, cols, &rows[i * kWide]);
    store_first(magnitudes(squares_at(rows.data(), kWide, load_whole)), Bytes(), out + 1, cols - 2);
  }
}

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

/// Fills `count` pixels, at least a vector's worth. `corner` is above and to the left of the first.
template <class Mask>
HWY_INLINE void sobel_run(const std::uint8_t* corner, std::size_t stride, std::size_t ahead, std::uint8_t* out,
                          std::size_t count, bool stream, const Mask& mask) {
  const std::uint8_t* upcoming = corner + 2 * stride + ahead;
  struct Begun {
    EvenOddSquares squares;
    std::size_t x;
  };
  write_vectors(
      Bytes(), out, count, stream,
      [=](std::size_t x) HWY_ATTR {
        hwy::Prefetch(upcoming + x);
        return Begun{squares_at(corner + x, stride, load_whole), x};
      },
      [&](const Begun& begun) HWY_ATTR { return mask(magnitudes(begun.squares), begun.x); });
}

HWY_FLATTEN HWY_NOINLINE void sobel_rows(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band rows,
                                         bool stream) {
  const std::size_t cols = input.size.cols;
  const std::size_t ahead = prefetch_distance(input);
  for (std::size_t y = rows.begin; y < rows.end; ++y) {
    std::uint8_t* out = output.row(y);
    out[0] = out[cols - 1] = 0;
    if (cols - 2 < kStep) {
      sobel_short_row(input.row(y - 1), input.stride, out, cols);
    } else {
      sobel_run(input.row(y - 1), input.stride, ahead, out + 1, cols - 2, stream,
                [](hn::Vec<Bytes> levels, std::size_t /*x*/) HWY_ATTR { return levels; });
    }
  }
}

HWY_FLATTEN HWY_NOINLINE void sobel_joined_rows(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output,
                                                Band rows, const InnerColumns& inner, bool stream) {
  const std::size_t count = (rows.end - rows.begin) * input.size.cols;
  std::uint8_t* out = output.row(rows.begin);
  out[0] = out[count - 1] = 0;
  sobel_run(input.row(rows.begin - 1), input.stride, prefetch_distance(input), out + 1, count - 2, stream,
            [&](hn::Vec<Bytes> levels, std::size_t x) HWY_ATTR { return hn::And(levels, inner.at(x)); });
}

void sobel_band(BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, Band band, bool stream) {
  const Size size = input.size.frame;
  // The halves of a line would be streamed too far apart in time to be combined.
  stream = stream && kStep == kCacheLine;
  std::optional<InnerColumns> inner;
  if (is_packed(input.frame(0)) && is_packed(output.frame(0)) && size.cols > 2 &&
      size.cols <= InnerColumns::kMostCols) {
    inner.emplace(size.cols);
  }
  for_each_frame(band, size.rows, [&](std::size_t frame, Band rows) {
    const auto out = output.frame(frame);
    const auto clear = [&](std::size_t y) { std::fill_n(out.row(y), size.cols, 0); };
    while (rows.begin < rows.end && (rows.begin == 0 || size.cols <= 2)) clear(rows.begin++);
    if (rows.begin < rows.end && rows.end == size.rows) clear(--rows.end);
    if (inner && (rows.end - rows.begin) * size.cols >= kStep + 2) {
      sobel_joined_rows(input.frame(frame), out, rows, *inner, stream);
    } else {
      sobel_rows(input.frame(frame), out, rows, stream);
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

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, BatchSize size) {
  return {
      {"sobel", [size, team = runtime.team(), stream = runtime.should_stream(size.pixels())](const Operands& images) {
         team.share(size.frames * size.frame.rows, [&](Band band) {
           HWY_DYNAMIC_DISPATCH(sobel_band)(batch_of<const std::uint8_t>(images.input),
                                            batch_of<std::uint8_t>(images.output), band, stream);
         });
       }}};
}

}  // namespace

Implementations tuned_sobel() { return implement(plan_sobel); }

}  // namespace amasia::openmp
#endif
