// Pixels in registers. A word is a float, two 16-bit pixels or four 8-bit ones.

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

/// Pixel number `index` of some words that hold samples of T.
template <OneOf<std::uint8_t, std::uint16_t, float> T, class Words>
__device__ float float_at(const Words& words, int index) {
  if constexpr (std::is_same_v<T, float>) {
    return words[index];
  } else if constexpr (std::is_same_v<T, std::uint16_t>) {
    const unsigned bits = __byte_perm(words[index / 2], __float_as_uint(0x1p23F), select_half_as_float(index % 2));
    return __uint_as_float(bits) - 0x1p23F;
  } else {
    return byte_to_float(words[index / 4], index % 4);
  }
}

/// Byte `kByte` of each of four words.
template <int kByte = 0>
__device__ std::uint32_t pack_bytes(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  constexpr unsigned kPair = select_from_both(kByte);
  return __byte_perm(__byte_perm(a, b, kPair), __byte_perm(c, d, kPair), select_low_halves());
}

__device__ inline std::uint32_t to_bits(float value) { return __float_as_uint(value); }
template <std::integral T>
__device__ std::uint32_t to_bits(T value) {
  return static_cast<std::make_unsigned_t<T>>(value);
}

/// The `kCount` words that hold `pixel_at(i)` for each i. That gives a float, or a word with the sample in its low
/// bits.
template <class T, int kCount, class PixelAt>
__device__ Chunk<std::uint32_t, kCount> pack_samples(const PixelAt& pixel_at) {
  Chunk<std::uint32_t, kCount> words;
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    if constexpr (sizeof(T) == 4) {
      words.values[i] = to_bits(pixel_at(i));
    } else if constexpr (sizeof(T) == 2) {
      words.values[i] = __byte_perm(pixel_at(2 * i), pixel_at(2 * i + 1), select_low_halves());
    } else {
      words.values[i] = pack_bytes(pixel_at(4 * i), pixel_at(4 * i + 1), pixel_at(4 * i + 2), pixel_at(4 * i + 3));
    }
  }
  return words;
}

/// Moves the words `kDistance` places forward if `does`. Registers cannot be indexed at run time, so other distances
/// are made of such steps.
template <unsigned kDistance, class Word, std::size_t kCount>
__device__ void drop_words(::cuda::std::array<Word, kCount>& words, bool does) {
#pragma unroll
  for (unsigned i = 0; i + kDistance < kCount; ++i) words[i] = does ? words[i + kDistance] : words[i];
}

/// One instruction, which takes as long as eight others.
__device__ inline float fast_power_of_two(float exponent) {
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(exponent) : "f"(exponent));
  return exponent;
}

}  // namespace amasia::cuda
