// What every program starts with. IS_CPU and HAS_PTX describe the device.

#define INLINE static inline __attribute__((always_inline))

// Follows an image's pointer in a kernel's parameters. `offset` and `stride` count samples.
typedef struct {
  ulong offset;
  uint stride;
  int rows;
  int cols;
  int aligned;  // every row starts on a 16-byte boundary, and can be read up to the next one after its end
} Layout;

INLINE ulong at(Layout image, int y, int x) { return image.offset + (ulong)(uint)y * image.stride + (uint)x; }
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
