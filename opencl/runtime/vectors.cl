// For CPU kernels, which work on vectors of 16 pixels.

// PoCL builds vload16(), vstore16() and convert_*16() from single lanes. Clang, which is every CPU driver's compiler,
// has other ways that become one instruction.
#define OVERLOADED INLINE __attribute__((overloadable))
#define CONVERT(Vector, lanes) __builtin_convertvector(lanes, Vector)

#define DEFINE_ACCESS(Sample, space)                                                                        \
  OVERLOADED Sample##16 load16(space const Sample* from) { return *(space const Unaligned_##Sample*)from; } \
  OVERLOADED void store16(Sample##16 lanes, space Sample* to) { *(space Unaligned_##Sample*)to = lanes; }

// load16() and store16() take any address. load_replicated() takes 16 pixels of a row from any column, and
// store_first() stores the first `count` of 16.
#define DEFINE_VECTORS(Sample)                                                       \
  typedef Sample##16 __attribute__((aligned(sizeof(Sample)))) Unaligned_##Sample;    \
  DEFINE_ACCESS(Sample, global)                                                      \
  DEFINE_ACCESS(Sample, private)                                                     \
  OVERLOADED Sample##16 load_replicated(global const Sample* row, int x, int cols) { \
    if (x >= 0 && x + 16 <= cols) return load16(row + x);                            \
    Sample pixels[16];                                                               \
    for (int i = 0; i < 16; ++i) pixels[i] = row[clamp(x + i, 0, cols - 1)];         \
    return load16(pixels);                                                           \
  }                                                                                  \
  OVERLOADED void store_first(Sample##16 lanes, global Sample* to, int count) {      \
    if (count >= 16) {                                                               \
      store16(lanes, to);                                                            \
      return;                                                                        \
    }                                                                                \
    Sample pixels[16];                                                               \
    store16(lanes, pixels);                                                          \
    for (int i = 0; i < count; ++i) to[i] = pixels[i];                               \
  }

DEFINE_VECTORS(uchar)
DEFINE_VECTORS(short)
DEFINE_VECTORS(ushort)
DEFINE_VECTORS(int)
DEFINE_VECTORS(float)

#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
