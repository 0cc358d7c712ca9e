// A thread owns a band of rows, and computes a full vector of bytes at a time in 16-bit lanes, the even pixels apart
// from the odd ones. One instruction squares and adds gx and gy. The roots of one vector overlap the sums of the next.
// With AVX-512, large outputs stream past the caches. Bound by arithmetic.

#include <algorithm>
#include <array>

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

/// For 0 up to 2^31. On x86, Highway's own conversion spends three more instructions on larger values.
HWY_INLINE hn::Vec<Ints> truncated(hn::Vec<Floats> values) {
#if HWY_TARGET <= HWY_SSSE3
  using Lanes = std::int32_t __attribute__((vector_size(sizeof(values))));
  return {reinterpret_cast<decltype(hn::Vec<Ints>().raw)>(__builtin_convertvector(values.raw, Lanes))};
#else
  return hn::ConvertTo(Ints(), values);
#endif
}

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
template <std::size_t kFirst>
HWY_INLINE Column column_at(const std::uint8_t* corner, std::size_t stride) {
  const auto in_row = [=](std::size_t y) HWY_ATTR {
    const EvenOdd pixels = load_even_odd(corner + y * stride + kFirst / 2 * 2);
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
HWY_INLINE EvenOddSquares squares_at(const std::uint8_t* corner, std::size_t stride) {
  const Column first = column_at<0>(corner, stride);
  const Column second = column_at<1>(corner, stride);
  const Column third = column_at<2>(corner, stride);
  const Column fourth = column_at<3>(corner, stride);
  return {pixel(first, second, third), pixel(second, third, fourth)};
}

/// Rows too short for a vector go through a buffer that is wide enough.
void sobel_short_row(const std::uint8_t* above, std::size_t stride, std::uint8_t* out, std::size_t cols) {
  constexpr std::size_t kWide = kLanes<Bytes> + 2;
  std::array<std::uint8_t, 3 * kWide> rows{};
  for (std::size_t i = 0; i < 3; ++i) std::copy_n(above + i * stride, cols, &rows[i * kWide]);
  store_first(magnitudes(squares_at(rows.data(), kWide)), Bytes(), out + 1, cols - 2);
}

HWY_FLATTEN void sobel_band(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band band,
                            bool stream) {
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
        [](const EvenOddSquares& squares) HWY_ATTR { return magnitudes(squares); });
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(sobel_band);

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, Size size) {
  return {
      {"sobel", [size, team = runtime.team(), stream = runtime.should_stream(size.pixels())](const Operands& images) {
         team.share(size.rows, [&](Band band) {
           HWY_DYNAMIC_DISPATCH(sobel_band)(view_of<const std::uint8_t>(images.input),
                                            view_of<std::uint8_t>(images.output), band, stream);
         });
       }}};
}

}  // namespace

Implementations tuned_sobel() { return implement(plan_sobel); }

}  // namespace amasia::openmp
#endif
