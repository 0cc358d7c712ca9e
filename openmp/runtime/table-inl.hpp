// Looking up a whole vector of levels at once.

#if defined(AMASIA_TABLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_TABLE_INL
#undef AMASIA_TABLE_INL
#else
#define AMASIA_TABLE_INL
#endif

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

/// A byte for each level.
using Table = std::array<std::uint8_t, 256>;

#if HWY_TARGET <= HWY_AVX3_DL
/// One instruction looks up 128 entries.
HWY_INLINE hn::Vec<Bytes> look_up(const Table& table, hn::Vec<Bytes> levels) {
  const auto half = [&](std::size_t first) AMASIA_INLINED {
    return hn::Vec<Bytes>{_mm512_permutex2var_epi8(hn::LoadU(Bytes(), &table[first]).raw, levels.raw,
                                                   hn::LoadU(Bytes(), &table[first + 64]).raw)};
  };
  return hn::IfThenElse(hn::TestBit(levels, hn::Set(Bytes(), 128)), half(128), half(0));
}
#else
/// One shuffle looks up 16 entries. The upper bits of the level choose between halves of the `kCount` entries.
template <std::size_t kFirst = 0, std::size_t kCount = 256>
HWY_INLINE hn::Vec<Bytes> look_up(const Table& table, hn::Vec<Bytes> levels) {
  const Bytes d;
  if constexpr (kCount == 16) {
    return hn::TableLookupBytes(hn::LoadDup128(d, &table[kFirst]), hn::And(levels, hn::Set(d, 15)));
  } else {
    return hn::IfThenElse(hn::TestBit(levels, hn::Set(d, kCount / 2)),
                          look_up<kFirst + kCount / 2, kCount / 2>(table, levels),
                          look_up<kFirst, kCount / 2>(table, levels));
  }
}
#endif

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
