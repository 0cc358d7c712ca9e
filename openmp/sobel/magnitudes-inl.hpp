// Sobel's arithmetic for a full vector of bytes, in 16-bit lanes, the even pixels apart from the odd ones. One
// instruction squares and adds gx and gy. It comes in two halves, squares_at() and magnitudes(), which a loop can
// overlap.

#if defined(AMASIA_MAGNITUDES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_MAGNITUDES_INL
#undef AMASIA_MAGNITUDES_INL
#else
#define AMASIA_MAGNITUDES_INL
#endif

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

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
  const auto levels = [](const Squares& of) AMASIA_INLINED {
    const auto upper = HWY_TARGET <= HWY_AVX2 ? estimated_floor_root(of.upper) : floor_root(of.upper);
    return hn::Min(hn::ReorderDemote2To(Shorts(), floor_root(of.lower), upper), hn::Set(Shorts(), 255));
  };
  return hn::BitCast(Bytes(), hn::Or(levels(squares.even), hn::ShiftLeft<8>(levels(squares.odd))));
}

/// A vector of bytes as two vectors of 16-bit lanes. Splitting by parity, unlike widening, needs no shuffle.
struct EvenOdd {
  hn::Vec<Shorts> even;
  hn::Vec<Shorts> odd;
};

HWY_INLINE EvenOdd split_even_odd(hn::Vec<Bytes> bytes) {
  const auto pairs = hn::BitCast(UShorts(), bytes);
  return {hn::BitCast(Shorts(), hn::And(pairs, hn::Set(UShorts(), 0xFF))),
          hn::BitCast(Shorts(), hn::ShiftRight<8>(pairs))};
}

struct Column {
  Sums above;
  Sums here;
  Sums below;
};

/// Every second pixel of three rows, from column kFirst on.
template <std::size_t kFirst, class Load>
HWY_INLINE Column column_of(const Load& load) {
  const auto in_row = [&](std::size_t y) AMASIA_INLINED {
    const EvenOdd pixels = split_even_odd(load(y, kFirst / 2 * 2));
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

/// For a vector of pixels. `load(y, x)` counts from the pixel above and to the left of the first.
template <class Load>
HWY_INLINE EvenOddSquares squares_of(const Load& load) {
  const Column first = column_of<0>(load);
  const Column second = column_of<1>(load);
  const Column third = column_of<2>(load);
  const Column fourth = column_of<3>(load);
  return {pixel(first, second, third), pixel(second, third, fourth)};
}

HWY_INLINE EvenOddSquares squares_at(const std::uint8_t* corner, std::size_t stride) {
  return squares_of([=](std::size_t y, std::size_t x)
                        AMASIA_INLINED { return hn::LoadU(Bytes(), corner + y * stride + x); });
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
