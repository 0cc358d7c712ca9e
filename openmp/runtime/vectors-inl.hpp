// The vector types, and operations on them that Highway lacks. Highway includes this file once for each vector target.

#if defined(AMASIA_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_VECTORS_INL
#undef AMASIA_VECTORS_INL
#else
#define AMASIA_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

// For lambdas that handle vectors. GCC stops inlining them in long functions, and then passes vectors through memory.
#define AMASIA_INLINED HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::ScalableTag<std::uint8_t>;
using Shorts = hn::ScalableTag<std::int16_t>;
using UShorts = hn::ScalableTag<std::uint16_t>;
using Ints = hn::ScalableTag<std::int32_t>;
using UInts = hn::ScalableTag<std::uint32_t>;
using Floats = hn::ScalableTag<float>;

template <class D>
inline constexpr std::size_t kLanes = hn::MaxLanes(D());

/// Whether masked accesses to these lanes touch only the lanes that they select.
template <class D>
inline constexpr bool kMasksAreSafe =
    !HWY_MEM_OPS_MIGHT_FAULT && (sizeof(hn::TFromD<D>) >= 4 || HWY_TARGET <= HWY_AVX3);

/// For a vector with several uses. On x86, GCC would load it again for each, and misaligned loads are dear.
template <class D>
HWY_INLINE hn::Vec<D> load_once(D d, const hn::TFromD<D>* from) {
  auto vector = hn::LoadU(d, from);
#if HWY_TARGET <= HWY_SSSE3
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

/// Reads `count` lanes and no further. The others are 0.
template <class D>
HWY_INLINE hn::Vec<D> load_first(D d, const hn::TFromD<D>* from, std::size_t count) {
  if constexpr (kMasksAreSafe<D>) {
    return hn::MaskedLoad(hn::FirstN(d, count), d, from);
  } else {
    std::array<hn::TFromD<D>, kLanes<D>> lanes{};
    std::copy_n(from, count, lanes.begin());
    return hn::LoadU(d, lanes.data());
  }
}

/// The same for any count. A constant one costs no test.
template <class D>
HWY_INLINE hn::Vec<D> load_up_to(D d, const hn::TFromD<D>* from, std::size_t count) {
  return count >= kLanes<D> ? hn::LoadU(d, from) : load_first(d, from, count);
}

template <class D>
HWY_INLINE void store_first(hn::Vec<D> vector, D d, hn::TFromD<D>* to, std::size_t count) {
  if constexpr (kMasksAreSafe<D>) {
    hn::BlendedStore(vector, hn::FirstN(d, count), d, to);
  } else {
    std::array<hn::TFromD<D>, kLanes<D>> lanes{};
    hn::StoreU(vector, d, lanes.data());
    std::copy_n(lanes.begin(), count, to);
  }
}

/// The same for any count.
template <class D>
HWY_INLINE void store_up_to(hn::Vec<D> vector, D d, hn::TFromD<D>* to, std::size_t count) {
  count >= kLanes<D> ? hn::StoreU(vector, d, to) : store_first(vector, d, to, count);
}

/// `to[i] = function(from[i])`, a vector at a time. The two may be the same array.
template <class D, class Function>
HWY_INLINE void transform(D d, const hn::TFromD<D>* from, hn::TFromD<D>* to, std::size_t count,
                          const Function& function) {
  std::size_t x = 0;
  for (; x + kLanes<D> <= count; x += kLanes<D>) hn::StoreU(function(hn::LoadU(d, from + x)), d, to + x);
  if (x < count) store_first(function(load_first(d, from + x, count - x)), d, to + x, count - x);
}

/// Towards 0. On x86, NaN and values beyond 2^31 either way give the least integer: Highway's own conversion spends
/// three more instructions on those. Elsewhere they give 0 and the nearest integer.
HWY_INLINE hn::Vec<Ints> truncated(hn::Vec<Floats> values) {
#if HWY_TARGET <= HWY_AVX3
  return {_mm512_maskz_cvttps_epi32(0xFFFF, values.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_cvttps_epi32(values.raw)};
#elif HWY_TARGET <= HWY_SSSE3
  return {_mm_cvttps_epi32(values.raw)};
#else
  return hn::ConvertTo(Ints(), values);
#endif
}

/// Two vectors as one, in order, clamped to 0 and 65535.
HWY_INLINE hn::Vec<UShorts> pack_words(hn::Vec<Ints> lower, hn::Vec<Ints> upper) {
  const hn::Half<UShorts> half;
  return hn::Combine(UShorts(), hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
}

/// Four vectors as one, in order, clamped to 0 and 255. x86 packs within blocks of 16 bytes, so one shuffle follows.
HWY_INLINE hn::Vec<Bytes> pack_bytes(hn::Vec<Ints> a, hn::Vec<Ints> b, hn::Vec<Ints> c, hn::Vec<Ints> d) {
#if HWY_TARGET <= HWY_AVX3
  const __m512i mixed = _mm512_packus_epi16(_mm512_packs_epi32(a.raw, b.raw), _mm512_packs_epi32(c.raw, d.raw));
  const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  return {_mm512_maskz_permutexvar_epi32(0xFFFF, order, mixed)};
#elif HWY_TARGET == HWY_AVX2
  const __m256i mixed = _mm256_packus_epi16(_mm256_packs_epi32(a.raw, b.raw), _mm256_packs_epi32(c.raw, d.raw));
  return {_mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
#else
  const auto half = [](hn::Vec<Ints> lower, hn::Vec<Ints> upper) AMASIA_INLINED {
    const hn::Half<Shorts> narrow;
    return hn::DemoteTo(hn::Half<Bytes>(),
                        hn::Combine(Shorts(), hn::DemoteTo(narrow, upper), hn::DemoteTo(narrow, lower)));
  };
  return hn::Combine(Bytes(), half(c, d), half(a, b));
#endif
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
