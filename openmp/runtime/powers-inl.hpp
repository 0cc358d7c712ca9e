#if defined(AMASIA_POWERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_POWERS_INL
#undef AMASIA_POWERS_INL
#else
#define AMASIA_POWERS_INL
#endif

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// For exponents up to 0, within 3e-6 of the result. The floor keeps clear of slow subnormal numbers, and is
/// negligible even times the largest difference between scaled levels.
HWY_INLINE hn::Vec<Floats> power_of_two(hn::Vec<Floats> exponent) {
  using Lanes = hn::Vec<Floats>;
  const Floats d;
  exponent = hn::Max(exponent, hn::Set(d, -80));
  const Lanes rounding = hn::Set(d, 0x1.8p23F);
  const Lanes shifted = exponent + rounding;
  const Lanes whole = shifted - rounding;
  const Lanes rest = exponent - whole;
  Lanes power = hn::Set(d, 0.0095827F);
  // NOLINTNEXTLINE(modernize-use-std-numbers): the terms are fitted, and one is merely near ln 2
  for (const float term : {0.05590688F, 0.24024104F, 0.6931241F, 1.0F})
    power = hn::MulAdd(power, rest, hn::Set(d, term));
#if HWY_TARGET <= HWY_AVX3
  return {_mm512_maskz_scalef_ps(0xFFFF, power.raw, whole.raw)};
#else
  return hn::BitCast(d, hn::BitCast(Ints(), power) + hn::ShiftLeft<23>(hn::BitCast(Ints(), shifted)));
#endif
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
