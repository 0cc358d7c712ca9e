// For GPU kernels, which work on 32-bit words. Each PTX instruction here has a portable equivalent beside it.

#include "core/shared/selectors.h"

// Byte i of the result is byte number `selector >> 4 i & 7` of the eight in `low` and `high`.
INLINE uint permute(uint low, uint high, uint selector) {
  uint result = 0;
#if HAS_PTX
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
#else
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint source = selector >> 4 * i & 7;
    result |= ((source < 4 ? low : high) >> source % 4 * 8 & 255) << 8 * i;
  }
#endif
  return result;
}

INLINE uint byte_of(uint word, int index) { return permute(word, 0, select_alone(index)); }

// Of two 16-bit integers in each word.
INLINE uint pair_minima(uint a, uint b) {
#if HAS_HOPPER_PTX
  asm("min.u16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
  return a;
#else
  return as_uint(min(as_ushort2(a), as_ushort2(b)));
#endif
}
INLINE uint pair_maxima(uint a, uint b) {
#if HAS_HOPPER_PTX
  asm("max.u16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
  return a;
#else
  return as_uint(max(as_ushort2(a), as_ushort2(b)));
#endif
}

// Under the exponent of 2^23, a whole number needs no conversion, which has an eighth of the usual speed.
INLINE float whole_to_float(uint word, uint selector) {
  return as_float(permute(word, as_uint(0x1p23f), selector)) - 0x1p23f;
}

// Pixel number `index` of some words that hold `each` unsigned integers, or one float.
INLINE float float_at(const uint* words, int index, int each) {
  if (each == 1) return as_float(words[index]);
  return whole_to_float(words[index / each],
                        each == 2 ? select_half_as_float(index % 2) : select_byte_as_float(index % 4));
}

// Byte `index` of each of four words.
INLINE uint pack_bytes(uint a, uint b, uint c, uint d, int index) {
  const uint pair = select_from_both(index);
  return permute(permute(a, b, pair), permute(c, d, pair), select_low_halves());
}

// A word of `each` samples, from the low bits of as many words.
INLINE uint pack_samples(const uint* samples, int each) {
  if (each == 1) return samples[0];
  if (each == 2) return permute(samples[0], samples[1], select_low_halves());
  return pack_bytes(samples[0], samples[1], samples[2], samples[3], 0);
}

// Selects the bytes of a word from number `first` on, which may be out of range either way.
INLINE uint bytes_from(int first) { return first >= 4 ? 0 : ~0u << 8 * max(first, 0); }

INLINE void prefetch_line(global const uchar* address) {
#if HAS_PTX
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  prefetch(address, 1);
#endif
}

// Four of the eight bytes in `low` and `high`, from number `skip % 4` on.
INLINE uint skip_bytes(uint low, uint high, uint skip) {
#if HAS_PTX
  asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(low) : "r"(low), "r"(high), "r"(8 * skip));
  return low;
#else
  return upsample(high, low) >> skip % 4 * 8;
#endif
}

// Four of those bytes, which end `delay % 4` before the last.
INLINE uint delay_bytes(uint low, uint high, uint delay) {
#if HAS_PTX
  asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(low) : "r"(low), "r"(high), "r"(8 * delay));
  return low;
#else
  return upsample(high, low) >> (32 - delay % 4 * 8);
#endif
}

// Moves `count` words `distance` places forward if `does`. Registers cannot be indexed at run time, so other distances
// are made of such steps.
INLINE void drop_words(uint* words, int count, int distance, bool does) {
#pragma unroll
  for (int i = 0; i + distance < count; ++i) words[i] = does ? words[i + distance] : words[i];
}

// How many bytes an address lies past a multiple of `boundary`.
INLINE uint misalignment(global const void* address, uint boundary) { return (uint)(size_t)address % boundary; }

// One aligned access of 1, 2 or 4 words.
INLINE void load_words(global const uchar* from, int count, uint* words) {
  if (count == 4) {
    const uint4 four = *(global const uint4*)from;
    words[0] = four.x, words[1] = four.y, words[2] = four.z, words[3] = four.w;
  } else if (count == 2) {
    const uint2 two = *(global const uint2*)from;
    words[0] = two.x, words[1] = two.y;
  } else {
    words[0] = *(global const uint*)from;
  }
}

INLINE void store_words(global uchar* to, int count, const uint* words) {
  if (count == 4) *(global uint4*)to = (uint4)(words[0], words[1], words[2], words[3]);
  if (count == 2) *(global uint2*)to = (uint2)(words[0], words[1]);
  if (count == 1) *(global uint*)to = words[0];
}
