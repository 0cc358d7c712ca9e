// What the tuned variants share. Highway includes this file once for each vector target.

#if defined(AMASIA_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_VECTORS_INL
#undef AMASIA_VECTORS_INL
#else
#define AMASIA_VECTORS_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "openmp/runtime/runs.hpp"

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

/// Fills `count` samples, at least a vector's worth, with `compute(x)`: the vector that starts at `to + x`. The first
/// and last vectors overlap their neighbours, so that all the others are aligned. If `stream`, call hwy::FlushStream()
/// later.
/// A long computation can leave its second half to `finish`, which then runs beside the next vector's first.
template <class D, class Compute, class Finish = std::identity>
HWY_INLINE void write_vectors(D d, hn::TFromD<D>* to, std::size_t count, bool stream, const Compute& compute,
                              const Finish& finish = {}) {
  constexpr std::size_t kStep = kLanes<D>;
  constexpr std::size_t kLine = kCacheLine / sizeof(*to);
  const std::size_t to_line = (kLine - reinterpret_cast<std::uintptr_t>(to) / sizeof(*to) % kLine) % kLine;
  // Only whole cache lines are streamed: mixing the two kinds of store in a line is slow.
  const std::size_t head = std::min(to_line, count);
  const std::size_t tail = count - (count - head) % kLine;
  // Lines that are not streamed must be fetched, and the processor prefetches those only if they follow each other.
  constexpr std::size_t kFewestStreamedLines = 16;
  stream = stream && (tail - head == count || count >= kFewestStreamedLines * kLine);
  const auto write_part = [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t x = begin; x < end; x += kStep) {
      const std::size_t start = std::min(x, count - kStep);
      hn::StoreU(finish(compute(start)), d, to + start);
    }
  };
  write_part(0, head);
  write_part(tail, count);
  if (head == tail) return;
  const auto write = [&](hn::Vec<D> vector, std::size_t x)
                         HWY_ATTR { stream ? hn::Stream(vector, d, to + x) : hn::Store(vector, d, to + x); };
  auto begun = compute(head);
  for (std::size_t x = head + kStep; x < tail; x += kStep) {
    write(finish(begun), x - kStep);
    begun = compute(x);
  }
  write(finish(begun), tail - kStep);
}

/// `to[i] = function(from[i])`, a vector at a time. The two may be the same array.
template <class D, class Function>
HWY_INLINE void transform(D d, const hn::TFromD<D>* from, hn::TFromD<D>* to, std::size_t count,
                          const Function& function) {
  std::size_t x = 0;
  for (; x + kLanes<D> <= count; x += kLanes<D>) hn::StoreU(function(hn::LoadU(d, from + x)), d, to + x);
  if (x < count) store_first(function(load_first(d, from + x, count - x)), d, to + x, count - x);
}

/// For 0 up to 2^31. On x86, Highway's own conversion spends three more instructions on larger values.
HWY_INLINE hn::Vec<Ints> truncated(hn::Vec<Floats> values) {
#if HWY_TARGET <= HWY_SSSE3
  using Lanes = std::int32_t __attribute__((vector_size(sizeof(values))));
  return {reinterpret_cast<decltype(hn::Vec<Ints>().raw)>(__builtin_convertvector(values.raw, Lanes))};
#else
  return hn::ConvertTo(Ints(), values);
#endif
}

/// Four vectors of values from 0 to 255, in order, as one.
HWY_INLINE hn::Vec<Bytes> pack_bytes(hn::Vec<Ints> a, hn::Vec<Ints> b, hn::Vec<Ints> c, hn::Vec<Ints> d) {
  const auto halves = [](hn::Vec<Ints> lower, hn::Vec<Ints> upper) HWY_ATTR {
    return hn::BitCast(Bytes(),
                       hn::ConcatEven(UShorts(), hn::BitCast(UShorts(), upper), hn::BitCast(UShorts(), lower)));
  };
  return hn::ConcatEven(Bytes(), halves(c, d), halves(a, b));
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

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
