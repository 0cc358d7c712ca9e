// Sobel's arithmetic for a full vector of bytes, in 16-bit lanes, the even pixels apart from the odd ones. One
// instruction squares and adds the gradient's two parts. It comes in two halves, squares_at() and magnitudes(), which a
// loop can overlap.

#if defined(AMASIA_MAGNITUDES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_MAGNITUDES_INL
#undef AMASIA_MAGNITUDES_INL
#else
#define AMASIA_MAGNITUDES_INL
#endif

#include "openmp/runtime/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

using Sums = hn::Vec<Shorts>;

/// Of twice `half`.
HWY_INLINE hn::Vec<Ints> floor_root(hn::Vec<Floats> half) { return truncated(hn::Sqrt(hn::Add(half, half))); }

/// The same up to 255, from x86's estimate and one step of Newton's method, which leave the slow divider free. Adding
/// 1/2 keeps the root 0.0009 from any whole number, and the error is under 0.0002.
HWY_INLINE hn::Vec<Ints> estimated_floor_root(hn::Vec<Floats> half) {
  const Floats d;
  const auto quarter = hn::MulAdd(half, hn::Set(d, 0.5F), hn::Set(d, 0.125F));
  const auto reciprocal = hn::ApproximateReciprocalSqrt(quarter);
  const auto half_root = hn::Mul(quarter, reciprocal);
  return truncated(hn::Mul(half_root, hn::NegMulAdd(half_root, reciprocal, hn::Set(d, 3))));
}

/// Of each two values that stand side by side.
HWY_INLINE hn::Vec<Floats> sum_of_squares(Sums pairs) {
  auto rest = hn::Zero(Ints());
  const auto part = hn::ReorderWidenMulAccumulate(Ints(), pairs, pairs, hn::Zero(Ints()), rest);
  return hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(part, rest));
}

/// Half of gx^2 + gy^2.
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

/// Each even byte plus the one after it. Unlike widening, this needs no shuffle.
HWY_INLINE Sums pair_sums(hn::Vec<Bytes> bytes) {
#if HWY_TARGET <= HWY_SSSE3
  return weigh_byte_pairs(hn::BitCast(Shorts(), bytes), hn::Set(Shorts(), 0x0101));
#else
  const auto pairs = hn::BitCast(UShorts(), bytes);
  return hn::BitCast(Shorts(), hn::Add(hn::And(pairs, hn::Set(UShorts(), 0xFF)), hn::ShiftRight<8>(pairs)));
#endif
}

/// Of two neighbouring pixels in each of three rows.
struct PairSums {
  Sums above;
  Sums here;
  Sums below;
};

/// `left` and `right` both hold the middle column. The gradient along the diagonals takes fewer sums than gx and gy:
/// `falling` is (gx + gy) / 2, and `rising` is (gx - gy) / 2.
HWY_INLINE Squares pixel(const PairSums& left, const PairSums& right) {
  const Sums across = hn::Sub(right.here, left.here);
  const Sums falling = hn::Add(hn::Sub(right.below, left.above), across);
  const Sums rising = hn::Add(hn::Sub(right.above, left.below), across);
  return {sum_of_squares(hn::InterleaveLower(Shorts(), falling, rising)),
          sum_of_squares(hn::InterleaveUpper(Shorts(), falling, rising))};
}

/// For a vector of pixels. `load(y, x)` counts from the pixel above and to the left of the first.
template <class Load>
HWY_INLINE EvenOddSquares squares_of(const Load& load) {
  const auto from_column = [&](std::size_t x) AMASIA_INLINED {
    return PairSums{pair_sums(load(0, x)), pair_sums(load(1, x)), pair_sums(load(2, x))};
  };
  const PairSums middle = from_column(1);
  return {pixel(from_column(0), middle), pixel(middle, from_column(2))};
}

/// Reads only what the first `lanes` pixels need. `corner` is above and to the left of the first.
HWY_INLINE EvenOddSquares squares_at(const std::uint8_t* corner, std::size_t stride, std::size_t lanes) {
  if (lanes < kLanes<Bytes>) {
    return squares_of([=](std::size_t y, std::size_t x) AMASIA_INLINED {
      return load_first(Bytes(), corner + y * stride + x, std::min(lanes + 2 - x, kLanes<Bytes>));
    });
  }
  return squares_of([=](std::size_t y, std::size_t x)
                        AMASIA_INLINED { return hn::LoadU(Bytes(), corner + y * stride + x); });
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
