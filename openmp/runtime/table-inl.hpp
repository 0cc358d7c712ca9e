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

/// A Table in vectors, which a loop can keep in registers.
class LookUp {
 public:
  HWY_INLINE explicit LookUp(const Table& table) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kParts; ++i) parts_[i] = load_part(&table[i * table.size() / kParts]);
  }

  HWY_INLINE hn::Vec<Bytes> operator()(hn::Vec<Bytes> levels) const { return among<0, 256>(levels); }

 private:
#if HWY_TARGET <= HWY_AVX3_DL
  static constexpr std::size_t kParts = 4;
  static constexpr std::size_t kEntriesInShuffle = 128;

  HWY_INLINE static hn::Vec<Bytes> load_part(const std::uint8_t* entries) { return hn::LoadU(Bytes(), entries); }
  [[nodiscard]] HWY_INLINE hn::Vec<Bytes> shuffle(std::size_t index, hn::Vec<Bytes> levels) const {
    return {_mm512_permutex2var_epi8(parts_[2 * index].raw, levels.raw, parts_[2 * index + 1].raw)};
  }
#else
  static constexpr std::size_t kParts = 16;
  static constexpr std::size_t kEntriesInShuffle = 16;

  HWY_INLINE static hn::Vec<Bytes> load_part(const std::uint8_t* entries) { return hn::LoadDup128(Bytes(), entries); }
  [[nodiscard]] HWY_INLINE hn::Vec<Bytes> shuffle(std::size_t index, hn::Vec<Bytes> levels) const {
    return hn::TableLookupBytes(parts_[index], hn::And(levels, hn::Set(Bytes(), 15)));
  }
#endif

  /// The upper bits of a level choose between halves of the `kCount` entries.
  template <std::size_t kFirst, std::size_t kCount>
  [[nodiscard]] HWY_INLINE hn::Vec<Bytes> among(hn::Vec<Bytes> levels) const {
    if constexpr (kCount == kEntriesInShuffle) {
      return shuffle(kFirst / kCount, levels);
    } else {
      return hn::IfThenElse(hn::TestBit(levels, hn::Set(Bytes(), kCount / 2)),
                            among<kFirst + kCount / 2, kCount / 2>(levels), among<kFirst, kCount / 2>(levels));
    }
  }

  hn::Vec<Bytes> parts_[kParts];
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
