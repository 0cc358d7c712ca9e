// What every program starts with. IS_CPU and HAS_PTX describe the device.

#define INLINE static inline __attribute__((always_inline))

// Follows an image's pointer in a kernel's parameters. `offset` and `stride` count samples.
typedef struct {
  ulong offset;
  ulong stride;
  int rows;
  int cols;
  int aligned;  // every row starts on a 16-byte boundary
} Layout;

INLINE ulong at(Layout image, int y, int x) { return image.offset + (uint)y * image.stride + (uint)x; }
INLINE ulong nearest_row(Layout image, int y) { return at(image, clamp(y, 0, image.rows - 1), 0); }
INLINE int nearest_col(Layout image, int x) { return clamp(x, 0, image.cols - 1); }
INLINE ulong nearest(Layout image, int y, int x) { return nearest_row(image, y) + (uint)nearest_col(image, x); }
INLINE bool contains(Layout image, int y, int x) { return y >= 0 && y < image.rows && x >= 0 && x < image.cols; }

// An image cut into strips of `cols` by `rows` pixels, one for a work-item, numbered along the rows.
typedef struct {
  int cols;
  int rows;
  uint across;
  uint count;
} Strips;

// The strip's first pixel, which may lie outside the image.
INLINE int2 corner_of(Strips strips, uint strip) {
  return (int2)(strip % strips.across * strips.cols, strip / strips.across * strips.rows);
}

// 16 pixels from column x, a multiple of 16 inside the image. Those past the row's end are undefined. vload16() would
// compile to 16 loads on a GPU, which cannot assume alignment.
INLINE uchar16 load_pixels(global const uchar* row, int x, int cols, bool aligned) {
  if (aligned) return as_uchar16(*(global const uint4*)(row + x));
  if (x + 16 <= cols) return vload16(0, row + x);
  uchar pixels[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) pixels[i] = row[min(x + i, cols - 1)];
  return vload16(0, pixels);
}

// Stores 16 pixels from column x, a multiple of 16, as far as the row goes.
INLINE void store_pixels(global uchar* image, Layout layout, int y, int x, uchar16 pixels) {
  global uchar* to = image + at(layout, y, x);
  if (layout.aligned && x + 16 <= layout.cols) {
    *(global uint4*)to = as_uint4(pixels);
    return;
  }
  uchar each[16];
  vstore16(pixels, 0, each);
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (x + i < layout.cols) to[i] = each[i];
  }
}

#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
