// A thread owns a band of rows, and computes a full vector of bytes at a time in 16-bit lanes, the even pixels apart
// from the odd ones. The roots of one vector overlap the sums of the next. With AVX-512, large outputs stream past the
// caches. Bound by arithmetic.

#include <algorithm>
#include <array>

#include "openmp/sobel/sobel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/sobel/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

using Sums = hn::Vec<Shorts>;
using Levels = hn::Vec<UShorts>;

HWY_INLINE Levels low_halves(hn::Vec<UInts> even, hn::Vec<UInts> odd) {
  return hn::OddEven(hn::BitCast(UShorts(), hn::ShiftLeft<16>(odd)), hn::BitCast(UShorts(), even));
}

/// `root(square)`, rounded to the nearest whole number, for each 16-bit lane.
template <class Root>
HWY_INLINE Levels rounded_roots(Levels squares, const Root& root) {
  const auto rounded = [&](hn::Vec<UInts> square) HWY_ATTR {
    return hn::BitCast(
        UInts(), hn::Add(root(hn::ConvertTo(Floats(), hn::BitCast(Ints(), square))), hn::Set(Floats(), 0x1.8p23F)));
  };
  const auto pairs = hn::BitCast(UInts(), squares);
  return low_halves(rounded(hn::And(pairs, hn::Set(UInts(), 0xFFFF))), rounded(hn::ShiftRight<16>(pairs)));
}

/// A root that is not whole lies at least 1/512 under the next whole number, so rounding this gives the floor.
HWY_INLINE Levels floor_root(Levels squares) {
  return rounded_roots(squares,
                       [](auto square) HWY_ATTR { return hn::Sub(hn::Sqrt(square), hn::Set(Floats(), 0.499F)); });
}

/// The same from x86's estimate of the root, which is within 1/8, and a correction in integers. It takes more
/// instructions, but leaves the slow divider free.
HWY_INLINE Levels estimated_floor_root(Levels squares) {
  const UShorts d;
  const auto estimate = [](auto square) HWY_ATTR { return hn::Mul(square, hn::ApproximateReciprocalSqrt(square)); };
  const auto root = hn::Min(rounded_roots(hn::Or(squares, hn::Set(d, 1)), estimate), hn::Set(d, 255));
  return hn::Sub(root, hn::Min(hn::SaturatedSub(hn::Mul(root, root), squares), hn::Set(d, 1)));
}

/// Everything from 255^2 up gives 255, so the sum may saturate at 16 bits.
HWY_INLINE Levels sum_of_squares(Sums gx, Sums gy) {
  const auto x = hn::BitCast(UShorts(), hn::Min(hn::Abs(gx), hn::Set(Shorts(), 255)));
  const auto y = hn::BitCast(UShorts(), hn::Min(hn::Abs(gy), hn::Set(Shorts(), 255)));
  return hn::SaturatedAdd(hn::Mul(x, x), hn::Mul(y, y));
}

struct Squares {
  Levels even;
  Levels odd;
};

HWY_INLINE hn::Vec<Bytes> magnitudes(const Squares& squares) {
  constexpr bool kDividerIsSlow = HWY_TARGET <= HWY_AVX3;
  const Levels odd = kDividerIsSlow ? estimated_floor_root(squares.odd) : floor_root(squares.odd);
  return hn::BitCast(Bytes(), hn::Or(floor_root(squares.even), hn::ShiftLeft<8>(odd)));
}

/// The vertical halves of the two filters.
struct Column {
  Sums smooth;
  Sums slope;
};

HWY_INLINE Column column(Sums above, Sums here, Sums below) {
  return {hn::Add(hn::Add(above, below), hn::Add(here, here)), hn::Sub(below, above)};
}

HWY_INLINE Levels pixel(const Column& left, const Column& centre, const Column& right) {
  return sum_of_squares(hn::Sub(right.smooth, left.smooth),
                        hn::Add(hn::Add(left.slope, centre.slope), hn::Add(centre.slope, right.slope)));
}

/// For a vector of pixels. `corner` is above and to the left of the first.
HWY_INLINE Squares squares_at(const std::uint8_t* corner, std::size_t stride) {
  const auto columns_at = [&](std::size_t x) HWY_ATTR {
    const EvenOdd above = load_even_odd(corner + x);
    const EvenOdd here = load_even_odd(corner + stride + x);
    const EvenOdd below = load_even_odd(corner + 2 * stride + x);
    return std::array{column(above.even, here.even, below.even), column(above.odd, here.odd, below.odd)};
  };
  const auto [first, second] = columns_at(0);
  const auto [third, fourth] = columns_at(2);
  return {pixel(first, second, third), pixel(second, third, fourth)};
}

/// Rows too short for a vector go through a buffer that is wide enough.
void sobel_short_row(const std::uint8_t* above, std::size_t stride, std::uint8_t* out, std::size_t cols) {
  constexpr std::size_t kWide = kLanes<Bytes> + 2;
  std::array<std::uint8_t, 3 * kWide> rows{};
  for (std::size_t i = 0; i < 3; ++i) std::copy_n(above + i * stride, cols, &rows[i * kWide]);
  store_first(magnitudes(squares_at(rows.data(), kWide)), Bytes(), out + 1, cols - 2);
}

void sobel_band(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band band, bool stream) {
  const std::size_t cols = input.size.cols;
  const std::size_t stride = input.stride;
  // The halves of a line would be streamed too far apart in time to be combined.
  stream = stream && kLanes<Bytes> == 64;
  for (std::size_t y = band.begin; y < band.end; ++y) {
    std::uint8_t* out = output.row(y);
    if (y == 0 || y == input.size.rows - 1 || cols < 3) {
      std::fill_n(out, cols, 0);
      continue;
    }
    const std::uint8_t* above = input.row(y - 1);
    out[0] = out[cols - 1] = 0;
    if (cols - 2 < kLanes<Bytes>) {
      sobel_short_row(above, stride, out, cols);
      continue;
    }
    const std::uint8_t* upcoming = input.row(std::min(y + 2, input.size.rows - 1));
    write_vectors(
        Bytes(), out + 1, cols - 2, stream,
        [=](std::size_t x) HWY_ATTR {
          hwy::Prefetch(upcoming + x);
          return squares_at(above + x, stride);
        },
        [](const Squares& squares) HWY_ATTR { return magnitudes(squares); });
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(sobel_band);

Pipeline tuned_sobel(Runtime& runtime, const Sobel& /*sobel*/, Size size) {
  return {
      {"sobel", [size, team = runtime.team(), stream = runtime.should_stream(size.pixels())](const Operands& images) {
         team.share(size.rows, [&](Band band) {
           HWY_DYNAMIC_DISPATCH(sobel_band)(view_of<const std::uint8_t>(images.input),
                                            view_of<std::uint8_t>(images.output), band, stream);
         });
       }}};
}

}  // namespace amasia::openmp
#endif
