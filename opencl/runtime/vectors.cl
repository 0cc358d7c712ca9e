// For CPU kernels, which work on vectors of 16 pixels.

#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

// Defines a function that loads 16 pixels of a row from any column, with replicated borders.
#define DEFINE_LOAD(name, Sample)                                            \
  INLINE Sample##16 name(global const Sample* row, int x, int cols) {        \
    if (x >= 0 && x + 16 <= cols) return vload16(0, row + x);                \
    Sample pixels[16];                                                       \
    for (int i = 0; i < 16; ++i) pixels[i] = row[clamp(x + i, 0, cols - 1)]; \
    return vload16(0, pixels);                                               \
  }

// Defines a function that stores the first `count` of 16 pixels.
#define DEFINE_STORE(name, Sample)                                    \
  INLINE void name(Sample##16 vector, global Sample* to, int count) { \
    if (count >= 16) {                                                \
      vstore16(vector, 0, to);                                        \
      return;                                                         \
    }                                                                 \
    Sample pixels[16];                                                \
    vstore16(vector, 0, pixels);                                      \
    for (int i = 0; i < count; ++i) to[i] = pixels[i];                \
  }

DEFINE_LOAD(load_bytes, uchar)
DEFINE_LOAD(load_shorts, short)
DEFINE_LOAD(load_floats, float)
DEFINE_STORE(store_bytes, uchar)
DEFINE_STORE(store_floats, float)
