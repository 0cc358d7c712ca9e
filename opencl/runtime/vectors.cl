// For CPU kernels, which work on vectors of 16 pixels.

// PoCL builds vload16(), vstore16() and convert_*16() from single lanes. Clang, which is every CPU driver's compiler,
// has built-ins that become one instruction.
#define LOAD_VECTOR(Vector, from)                    \
  ({                                                 \
    Vector loaded;                                   \
    __builtin_memcpy(&loaded, from, sizeof(Vector)); \
    loaded;                                          \
  })
#define STORE_VECTOR(Vector, lanes, to)            \
  ({                                               \
    const Vector stored = (lanes);                 \
    __builtin_memcpy(to, &stored, sizeof(Vector)); \
  })
#define CONVERT(Vector, lanes) __builtin_convertvector(lanes, Vector)

#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

// Defines a function that loads 16 pixels of a row from any column, with replicated borders.
#define DEFINE_LOAD(name, Sample)                                            \
  INLINE Sample##16 name(global const Sample* row, int x, int cols) {        \
    if (x >= 0 && x + 16 <= cols) return LOAD_VECTOR(Sample##16, row + x);   \
    Sample pixels[16];                                                       \
    for (int i = 0; i < 16; ++i) pixels[i] = row[clamp(x + i, 0, cols - 1)]; \
    return LOAD_VECTOR(Sample##16, pixels);                                  \
  }

// Defines a function that stores the first `count` of 16 pixels.
#define DEFINE_STORE(name, Sample)                                    \
  INLINE void name(Sample##16 vector, global Sample* to, int count) { \
    if (count >= 16) {                                                \
      STORE_VECTOR(Sample##16, vector, to);                           \
      return;                                                         \
    }                                                                 \
    Sample pixels[16];                                                \
    STORE_VECTOR(Sample##16, vector, pixels);                         \
    for (int i = 0; i < count; ++i) to[i] = pixels[i];                \
  }

DEFINE_LOAD(load_bytes, uchar)
DEFINE_LOAD(load_shorts, short)
DEFINE_LOAD(load_floats, float)
DEFINE_STORE(store_bytes, uchar)
DEFINE_STORE(store_floats, float)
