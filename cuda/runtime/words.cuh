// Pixels in registers. A word is a float or four 8-bit pixels.

#pragma once

#include <cuda/std/array>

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

__device__ inline unsigned byte_of(std::uint32_t word, int index) { return __byte_perm(word, 0, 0x4440 + index); }

/// Byte `kByte` of each of four words.
template <int kByte = 0>
__device__ std::uint32_t pack_bytes(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  constexpr unsigned kPair = 0x40 + 0x11 * kByte;
  return __byte_perm(__byte_perm(a, b, kPair), __byte_perm(c, d, kPair), 0x5410);
}

template <class T>
__device__ std::uint32_t to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return __float_as_uint(value);
  } else {
    return value;
  }
}

/// Moves the words `kDistance` places forward if `does`. Registers cannot be indexed at run time, so other distances
/// are made of such steps.
template <unsigned kDistance, class Word, std::size_t kCount>
__device__ void drop_words(::cuda::std::array<Word, kCount>& words, bool does) {
#pragma unroll
  for (unsigned i = 0; i + kDistance < kCount; ++i) words[i] = does ? words[i + kDistance] : words[i];
}

}  // namespace amasia::cuda
