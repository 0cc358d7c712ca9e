// Two taps in one instruction: x86 multiplies neighbouring lanes and adds the two products into a lane twice as wide.

#if defined(AMASIA_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_PAIRS_INL
#undef AMASIA_PAIRS_INL
#else
#define AMASIA_PAIRS_INL
#endif

#include <array>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// Each lane's sum must fit in it.
HWY_INLINE hn::Vec<Shorts> weigh_byte_pairs(hn::Vec<Shorts> unsigned_bytes, hn::Vec<Shorts> signed_bytes) {
#if HWY_TARGET <= HWY_AVX3
  return {_mm512_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#elif HWY_TARGET <= HWY_SSSE3
  return {_mm_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#else
  const auto low_bytes = hn::Set(Shorts(), 0xFF);
  return hn::Add(hn::Mul(hn::And(unsigned_bytes, low_bytes), hn::ShiftRight<8>(hn::ShiftLeft<8>(signed_bytes))),
                 hn::Mul(hn::And(hn::ShiftRight<8>(unsigned_bytes), low_bytes), hn::ShiftRight<8>(signed_bytes)));
#endif
}

/// Adds to `sums`. The other two hold signed 16-bit values.
HWY_INLINE hn::Vec<Ints> weigh_short_pairs(hn::Vec<Ints> weights, hn::Vec<Ints> values, hn::Vec<Ints> sums) {
#if HWY_TARGET <= HWY_AVX3_DL
  // This target has the instruction, but Highway 1.0.3 does not enable its intrinsic.
  asm("vpdpwssd %2, %1, %0" : "+v"(sums.raw) : "v"(weights.raw), "vm"(values.raw));
  return sums;
#elif HWY_TARGET == HWY_AVX3
  return hn::Add(sums, {_mm512_madd_epi16(weights.raw, values.raw)});
#elif HWY_TARGET == HWY_AVX2
  return hn::Add(sums, {_mm256_madd_epi16(weights.raw, values.raw)});
#elif HWY_TARGET <= HWY_SSSE3
  return hn::Add(sums, {_mm_madd_epi16(weights.raw, values.raw)});
#else
  const auto lower = [](hn::Vec<Ints> pairs) AMASIA_INLINED { return hn::ShiftRight<16>(hn::ShiftLeft<16>(pairs)); };
  return hn::Add(hn::Add(sums, hn::Mul(lower(weights), lower(values))),
                 hn::Mul(hn::ShiftRight<16>(weights), hn::ShiftRight<16>(values)));
#endif
}

/// Highway interleaves within blocks of 16 bytes. This puts the blocks of a lower and an upper result in order.
template <class D>
HWY_INLINE std::array<hn::Vec<D>, 2> in_order([[maybe_unused]] D d, hn::Vec<D> lower, hn::Vec<D> upper) {
#if HWY_TARGET <= HWY_AVX3
  return {{{_mm512_permutex2var_epi64(lower.raw, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), upper.raw)},
           {_mm512_permutex2var_epi64(lower.raw, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), upper.raw)}}};
#elif HWY_TARGET == HWY_AVX2
  return {hn::ConcatLowerLower(d, upper, lower), hn::ConcatUpperUpper(d, upper, lower)};
#else
  return {lower, upper};
#endif
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
