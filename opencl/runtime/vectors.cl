// For CPU kernels, which work on vectors of 16 pixels. load16() and store16() take any address.

#if HAS_CLANG_VECTORS
// PoCL builds the standard functions below from single lanes. Clang, which is every CPU driver's compiler, has other
// ways that become one instruction.
#define CONVERT(Vector, lanes) __builtin_convertvector(lanes, Vector)
#define OVERLOADED INLINE __attribute__((overloadable))
#define DEFINE_ACCESS_IN(space, Sample)                                                                     \
  OVERLOADED Sample##16 load16(space const Sample* from) { return *(space const Unaligned_##Sample*)from; } \
  OVERLOADED void store16(Sample##16 lanes, space Sample* to) { *(space Unaligned_##Sample*)to = lanes; }
#define DEFINE_ACCESS(Sample)                                                     \
  typedef Sample##16 __attribute__((aligned(sizeof(Sample)))) Unaligned_##Sample; \
  DEFINE_ACCESS_IN(global, Sample)                                                \
  DEFINE_ACCESS_IN(private, Sample)
#else
#define CONVERT(Vector, lanes) GLUE(convert_, Vector)(lanes)
#define load16(from) vload16(0, from)
#define store16(lanes, to) vstore16(lanes, 0, to)
#define DEFINE_ACCESS(Sample)
#endif

// 16 pixels of a row, from any column.
#define LOAD_REPLICATED(Sample, row, x, cols) GLUE(load_replicated_, Sample)(row, x, cols)
// The first `count` of 16 pixels.
#define STORE_FIRST(Sample, lanes, to, count) GLUE(store_first_, Sample)(lanes, to, count)

#define DEFINE_VECTORS(Sample)                                                            \
  DEFINE_ACCESS(Sample)                                                                   \
  INLINE Sample##16 load_replicated_##Sample(global const Sample* row, int x, int cols) { \
    if (x >= 0 && x + 16 <= cols) return load16(row + x);                                 \
    Sample pixels[16];                                                                    \
    for (int i = 0; i < 16; ++i) pixels[i] = row[clamp(x + i, 0, cols - 1)];              \
    return load16(pixels);                                                                \
  }                                                                                       \
  INLINE void store_first_##Sample(Sample##16 lanes, global Sample* to, int count) {      \
    if (count >= 16) {                                                                    \
      store16(lanes, to);                                                                 \
      return;                                                                             \
    }                                                                                     \
    Sample pixels[16];                                                                    \
    store16(lanes, pixels);                                                               \
    for (int i = 0; i < count; ++i) to[i] = pixels[i];                                    \
  }

DEFINE_VECTORS(uchar)
DEFINE_VECTORS(short)
DEFINE_VECTORS(ushort)
DEFINE_VECTORS(int)
DEFINE_VECTORS(uint)
DEFINE_VECTORS(float)

#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

// For exponents up to 0, within 3e-6 of the result. A driver's own function costs several times as much.
INLINE float16 power_of_two(float16 exponent) {
  const float rounding = 0x1.8p23f;
  exponent = exponent > -80.0f ? exponent : -80.0f;
  const float16 shifted = exponent + rounding;
  const float16 rest = exponent - (shifted - rounding);
  const float16 power = 1 + rest * (0.6931241f + rest * (0.24024104f + rest * (0.05590688f + rest * 0.0095827f)));
  return as_float16(as_uint16(power) + (as_uint16(shifted) << 23));
}
