#if defined(AMASIA_POWERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_POWERS_INL
#undef AMASIA_POWERS_INL
#else
#define AMASIA_POWERS_INL
#endif

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX3
/// While one lives, the thread's subnormal results become 0, since they are slow to make.
class WithoutSubnormals {
 public:
  WithoutSubnormals() { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
  WithoutSubnormals(const WithoutSubnormals&) = delete;
  WithoutSubnormals& operator=(const WithoutSubnormals&) = delete;
  ~WithoutSubnormals() { _MM_SET_FLUSH_ZERO_MODE(before_); }

 private:
  unsigned before_ = _MM_GET_FLUSH_ZERO_MODE();
};

/// For exponents up to 0, within 3e-6 of the result. Those below -126 need WithoutSubnormals.
HWY_INLINE hn::Vec<Floats> power_of_two(hn::Vec<Floats> exponent) {
  const Floats d;
  const hn::Vec<Floats> fraction{
      _mm512_maskz_reduce_ps(0xFFFF, exponent.raw, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)};
  auto power = hn::Set(d, 0.013426688F);
  // NOLINTNEXTLINE(modernize-use-std-numbers): the terms are fitted, and one is merely near ln 2
  for (const float term : {0.05224247F, 0.24128021F, 0.69304484F, 1.0F})
    power = hn::MulAdd(power, fraction, hn::Set(d, term));
  return {_mm512_maskz_scalef_ps(0xFFFF, power.raw, exponent.raw)};
}
#else
struct WithoutSubnormals {};

/// The floor keeps clear of subnormal numbers, and is negligible even times the largest difference between scaled
/// levels.
HWY_INLINE hn::Vec<Floats> power_of_two(hn::Vec<Floats> exponent) {
  using Lanes = hn::Vec<Floats>;
  const Floats d;
  exponent = hn::Max(exponent, hn::Set(d, -80));
  const Lanes rounding = hn::Set(d, 0x1.8p23F);
  const Lanes shifted = exponent + rounding;
  const Lanes rest = exponent - (shifted - rounding);
  Lanes power = hn::Set(d, 0.0095827F);
  // NOLINTNEXTLINE(modernize-use-std-numbers): as above
  for (const float term : {0.05590688F, 0.24024104F, 0.6931241F, 1.0F})
    power = hn::MulAdd(power, rest, hn::Set(d, term));
  return hn::BitCast(d, hn::BitCast(Ints(), power) + hn::ShiftLeft<23>(hn::BitCast(Ints(), shifted)));
}
#endif

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
