// From a bit plane to pixels. A vector may start at any bit, so that the stores can be aligned. Bound by memory.

#include "openmp/canny/bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/canny/widen.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void widen_band(BitPlane bits, ImageView<std::uint8_t> output, Band rows, bool stream) {
  const Bytes d;
  const std::size_t cols = output.size.cols;
  const std::size_t ahead = prefetch_distance(output);
  for (std::size_t y = rows.begin; y < rows.end; ++y) {
    const auto from = [d, words = bits.row(y)](std::size_t x, std::size_t /*lanes*/) AMASIA_INLINED {
      const std::size_t shift = x % kWordBits;
      const std::uint64_t next = words[x / kWordBits + 1] << 1;  // in two steps, as a shift by 64 is undefined
      const std::uint64_t own = words[x / kWordBits] >> shift | next << (kWordBits - 1 - shift);
      return hn::VecFromMask(d, hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&own)));
    };
    write_vectors(d, output.row(y), cols, ahead, stream, from);
  }
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(widen_band);

void widen_bits(BitPlane bits, ImageView<std::uint8_t> output, Band rows, bool stream) {
  HWY_DYNAMIC_DISPATCH(widen_band)(bits, output, rows, stream);
}

}  // namespace amasia::openmp
#endif
