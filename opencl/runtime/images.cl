// What every program starts with. GROUP is the size of a work-group, and IS_CPU says which kind of code this is.
// HAS_PTX and HAS_CLANG_VECTORS allow what is not standard OpenCL C.

#define INLINE static inline __attribute__((always_inline))
// Joins two names, after expanding any that is a macro.
#define GLUE(a, b) GLUE_AS_WRITTEN(a, b)
#define GLUE_AS_WRITTEN(a, b) a##b

// The shape of a group that has a work-item for each pixel.
#define TILE_COLS (GROUP < 32 ? GROUP : 32)
#define TILE_ROWS (GROUP / TILE_COLS)

// Shares the numbers under `count` among a group's work-items.
#define FOR_OWN(number, count) for (int number = get_local_id(0); number < (count); number += GROUP)

// Follows a batch's pointer in a kernel's parameters. It describes the first frame, in samples. A kernel never
// assigns to it, since PoCL would share the change among its work-items.
typedef struct {
  ulong offset;
  ulong frame_stride;
  ulong begin, end;  // the batch's first pixel, and the place after its last
  uint stride;
  int rows;
  int cols;
  int aligned;  // every row starts on a 16-byte boundary, and can be read up to the next one after its end
} Layout;

INLINE Layout frame_of(Layout batch, uint frame) {
  batch.offset += frame * batch.frame_stride;
  return batch;
}
// For launches whose third dimension counts frames. A group is one frame deep, and its number is the cheaper to read.
INLINE size_t own_frame_index(void) { return get_group_id(2); }
INLINE Layout own_frame(Layout batch) { return frame_of(batch, own_frame_index()); }

INLINE ulong at(Layout image, int y, int x) { return image.offset + (ulong)(uint)y * image.stride + (uint)x; }
INLINE ulong nearest_row(Layout image, int y) { return at(image, clamp(y, 0, image.rows - 1), 0); }
INLINE int nearest_col(Layout image, int x) { return clamp(x, 0, image.cols - 1); }
INLINE ulong nearest(Layout image, int y, int x) { return nearest_row(image, y) + (uint)nearest_col(image, x); }
INLINE bool contains(Layout image, int y, int x) { return y >= 0 && y < image.rows && x >= 0 && x < image.cols; }

// Divisor and Strips match the types in common/core/kernels, which describe them.
typedef struct {
  uint value, high, low;
} Divisor;

// The quotient in x, and the remainder in y.
INLINE uint2 divide(uint dividend, Divisor by) {
  const uint quotient = ((ulong)(dividend + 1) * by.high + mul_hi(dividend + 1, by.low)) >> 32;
  return (uint2)(quotient, dividend - quotient * by.value);
}

typedef struct {
  int cols, rows;
  Divisor across, in_frame;
  uint count;
} Strips;

typedef struct {
  uint frame;
  int y, x;
} Pixel;

// The strip's first pixel. It may lie to the right of the frame, and lies below it for a number past the last.
INLINE Pixel corner_of(Strips strips, uint strip) {
  const uint2 frame = divide(strip, strips.in_frame);
  const uint2 band = divide(frame.y, strips.across);
  return (Pixel){frame.x, strip < strips.count ? (int)band.x * strips.rows : 1 << 25, (int)band.y * strips.cols};
}
