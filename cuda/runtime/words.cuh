// Pixels in registers. A word is a float or four 8-bit pixels.

#pragma once

#include <cuda/std/array>

#include "core/kernels/one_of.hpp"
#include "core/shared/selectors.h"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {

template <class T, int kCount>
using Array = ::cuda::std::array<T, kCount>;

/// `kCount` values that move in one instruction.
template <class T, int kCount>
struct alignas(sizeof(T) * kCount) Chunk {
  T values[kCount];
};

/// How many bytes an address lies past a multiple of `boundary`.
__device__ inline unsigned misalignment(const void* address, unsigned boundary) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address)) % boundary;
}

/// Selects the bytes of a word from number `first` on, which may be out of range either way.
__device__ inline std::uint32_t bytes_from(int first) { return __funnelshift_lc(0, ~0U, 8 * max(first, 0)); }

__device__ inline unsigned byte_of(std::uint32_t word, int index) { return __byte_perm(word, 0, select_alone(index)); }

/// Under the exponent of 2^23, a byte needs no conversion, which has an eighth of the usual speed.
__device__ inline float byte_to_float(std::uint32_t word, int index) {
  return __uint_as_float(__byte_perm(word, __float_as_uint(0x1p23F), select_byte_as_float(index))) - 0x1p23F;
}

/// Byte `kByte` of each of four words.
template <int kByte = 0>
__device__ std::uint32_t pack_bytes(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  constexpr unsigned kPair = select_from_both(kByte);
  return __byte_perm(__byte_perm(a, b, kPair), __byte_perm(c, d, kPair), select_low_halves());
}

__device__ inline std::uint32_t to_bits(float value) { return __float_as_uint(value); }
__device__ std::uint32_t to_bits(std::unsigned_integral auto value) { return value; }

/// Moves the words `kDistance` places forward if `does`. Registers cannot be indexed at run time, so other distances
/// are made of such steps.
template <unsigned kDistance, class Word, std::size_t kCount>
__device__ void drop_words(::cuda::std::array<Word, kCount>& words, bool does) {
#pragma unroll
  for (unsigned i = 0; i + kDistance < kCount; ++i) words[i] = does ? words[i + kDistance] : words[i];
}

}  // namespace amasia::cuda
