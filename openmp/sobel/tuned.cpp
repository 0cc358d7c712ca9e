// A thread owns a band of rows, and computes a full vector of bytes at a time in 16-bit lanes, the even pixels apart
// from the odd ones. The square root is an estimate, corrected in integers. Large outputs stream past the caches.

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

/// The nearest whole number to a root that is within 1/2 of the true one, in each lane's low 16 bits.
HWY_INLINE hn::Vec<UInts> estimate_root(hn::Vec<UInts> positive) {
  const auto square = hn::ConvertTo(Floats(), hn::BitCast(Ints(), positive));
  const auto integer_in_low_bits = hn::Set(Floats(), 0x1p23F);
#if HWY_TARGET <= HWY_SSSE3  // x86 estimates to 11 bits or more, which is enough
  return hn::BitCast(UInts(), hn::MulAdd(square, hn::ApproximateReciprocalSqrt(square), integer_in_low_bits));
#else
  return hn::BitCast(UInts(), hn::Add(hn::Sqrt(square), integer_in_low_bits));
#endif
}

HWY_INLINE Levels floor_root(Levels square) {
  const UShorts d;
  const auto pairs = hn::BitCast(UInts(), hn::Or(square, hn::Set(d, 1)));
  const auto low = estimate_root(hn::And(pairs, hn::Set(UInts(), 0xFFFF)));
  const auto high = hn::ShiftLeft<16>(estimate_root(hn::ShiftRight<16>(pairs)));
  const auto root = hn::Min(hn::OddEven(hn::BitCast(d, high), hn::BitCast(d, low)), hn::Set(d, 255));
  const auto too_high = hn::Min(hn::SaturatedSub(hn::Mul(root, root), square), hn::Set(d, 1));
  return hn::Sub(root, too_high);
}

/// Everything from 255^2 up gives 255, so the sum of squares may saturate at 16 bits.
HWY_INLINE Levels estimated_magnitude(Sums gx, Sums gy) {
  const auto x = hn::BitCast(UShorts(), hn::Min(hn::Abs(gx), hn::Set(Shorts(), 255)));
  const auto y = hn::BitCast(UShorts(), hn::Min(hn::Abs(gy), hn::Set(Shorts(), 255)));
  return floor_root(hn::SaturatedAdd(hn::Mul(x, x), hn::Mul(y, y)));
}

/// Fewer instructions, but two of them are slow square roots.
HWY_INLINE Levels exact_magnitude(Sums gx, Sums gy) {
  const auto root = [](hn::Vec<Ints> pairs) HWY_ATTR {
    const Sums both = hn::BitCast(Shorts(), pairs);
    auto rest = hn::Zero(Ints());
    const auto part = hn::ReorderWidenMulAccumulate(Ints(), both, both, hn::Zero(Ints()), rest);
    const auto exact = hn::Sqrt(hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(part, rest)));
    // A root that is not whole lies at least 1/512 under the next whole number, so rounding this gives the floor.
    return hn::BitCast(Ints(), hn::Add(hn::Sub(exact, hn::Set(Floats(), 0.499F)), hn::Set(Floats(), 0x1.8p23F)));
  };
  const auto beside = [](auto even, auto odd) HWY_ATTR {
    return hn::BitCast(Ints(), hn::OddEven(hn::BitCast(Shorts(), odd), hn::BitCast(Shorts(), even)));
  };
  const auto even = root(beside(gx, hn::ShiftLeft<16>(hn::BitCast(UInts(), gy))));
  const auto odd = root(beside(hn::ShiftRight<16>(hn::BitCast(UInts(), gx)), gy));
  return hn::Min(hn::BitCast(UShorts(), beside(even, hn::ShiftLeft<16>(odd))), hn::Set(UShorts(), 255));
}

/// The vertical halves of the two filters.
struct Column {
  Sums smooth;
  Sums slope;
};

HWY_INLINE Column column(Sums above, Sums here, Sums below) {
  return {hn::Add(hn::Add(above, below), hn::Add(here, here)), hn::Sub(below, above)};
}

template <bool kEstimate>
HWY_INLINE Levels pixel(const Column& left, const Column& centre, const Column& right) {
  return (kEstimate ? estimated_magnitude : exact_magnitude)(
      hn::Sub(right.smooth, left.smooth),
      hn::Add(hn::Add(left.slope, centre.slope), hn::Add(centre.slope, right.slope)));
}

/// The outputs for a vector of pixels. `corner` is above and to the left of the first.
HWY_INLINE hn::Vec<Bytes> sobel_vector(const std::uint8_t* corner, std::size_t stride) {
  const auto columns_at = [&](std::size_t x) HWY_ATTR {
    const EvenOdd above = load_even_odd(corner + x);
    const EvenOdd here = load_even_odd(corner + stride + x);
    const EvenOdd below = load_even_odd(corner + 2 * stride + x);
    return std::array{column(above.even, here.even, below.even), column(above.odd, here.odd, below.odd)};
  };
  const auto [first, second] = columns_at(0);
  const auto [third, fourth] = columns_at(2);
  return hn::BitCast(Bytes(), hn::Or(pixel<false>(first, second, third),
                                     hn::ShiftLeft<8>(pixel<HWY_TARGET <= HWY_AVX3>(second, third, fourth))));
}

/// Rows too short for a vector go through a buffer that is wide enough.
void sobel_short_row(const std::uint8_t* above, std::size_t stride, std::uint8_t* out, std::size_t cols) {
  constexpr std::size_t kWide = kLanes<Bytes> + 2;
  std::array<std::uint8_t, 3 * kWide> rows{};
  for (std::size_t i = 0; i < 3; ++i) std::copy_n(above + i * stride, cols, &rows[i * kWide]);
  store_first(sobel_vector(rows.data(), kWide), Bytes(), out + 1, cols - 2);
}

void sobel_band(ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output, Band band, bool stream) {
  const std::size_t cols = input.size.cols;
  const std::size_t stride = input.stride;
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
    write_vectors(Bytes(), out + 1, cols - 2, stream, [=](std::size_t x) HWY_ATTR {
      hwy::Prefetch(upcoming + x);
      return sobel_vector(above + x, stride);
    });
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
