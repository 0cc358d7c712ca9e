// Whole numbers up to 2048 are exact in half precision, and one instruction works on two of them. NVIDIA's OpenCL
// reaches those instructions only through PTX.

typedef uint Pair;

#define DEFINE_BINARY(name, instruction)                        \
  INLINE Pair name(Pair a, Pair b) {                            \
    asm(instruction " %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b)); \
    return a;                                                   \
  }
DEFINE_BINARY(plus, "add.rn.f16x2")
DEFINE_BINARY(minus, "sub.rn.f16x2")
DEFINE_BINARY(times, "mul.rn.f16x2")
DEFINE_BINARY(smaller, "min.f16x2")
DEFINE_BINARY(larger, "max.f16x2")
DEFINE_BINARY(exceeds, "set.gt.u32.f16x2")       // a mask
DEFINE_BINARY(one_if_above, "sub.rn.sat.f16x2")  // for whole numbers. It needs only the arithmetic pipeline

INLINE Pair times_plus(Pair a, Pair b, Pair c) {
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(c));
  return a;
}

INLINE Pair absolute(Pair a) {
  asm("abs.f16x2 %0, %1;" : "=r"(a) : "r"(a));
  return a;
}

INLINE Pair negated(Pair a) {
  asm("neg.f16x2 %0, %1;" : "=r"(a) : "r"(a));
  return a;
}

INLINE Pair both(float value) {
  Pair pair;
  asm("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; mov.b32 %0, {h, h}; }" : "=r"(pair) : "f"(value));
  return pair;
}

INLINE Pair pair_of(float low, float high) { return (both(low) & 0xFFFF) | (both(high) & 0xFFFF0000); }

// By how much `a` is above `b`, or 0.
INLINE Pair excess(Pair a, Pair b) {
  asm("fma.rn.relu.f16x2 %0, %1, %2, %3;" : "=r"(a) : "r"(b), "r"(both(-1)), "r"(a));
  return a;
}

// What a grey level counts as. A byte under the exponent of 1024, or of 4, needs no conversion, and the bias cancels in
// differences.
#define IN_ONES 0x64646464
#define IN_256THS 0x44444444

INLINE Pair smooth(Pair a, Pair b, Pair c) { return times_plus(b, both(2), plus(a, c)); }

// Pixels i and i + 8 of 16, so that the neighbours of a pair are the pairs beside it. `words` has one more word on
// either side.
INLINE Pair pair_at(const uint* words, int i, uint unit) {
  const int byte = i + 4;
  const uint two_pairs = permute(words[byte / 4], words[byte / 4 + 2], select_interleaved(byte % 4 / 2));
  return permute(two_pairs, unit, select_widened(byte % 2 * 2, byte % 2 * 2 + 1));
}

INLINE float2 floats_of(Pair pair) {
  float low, high;
  asm("{ .reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
      : "=f"(low), "=f"(high)
      : "r"(pair));
  return (float2)(low, high);
}
