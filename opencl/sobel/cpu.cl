// A work-item owns a piece of one row, and walks along it in vectors of 16-bit sums.

// Adding 1/2 to the sum of squares keeps its root at least 0.0009 from any whole number up to 255, far more than the
// error of the root.
INLINE uchar16 magnitude(short16 gx, short16 gy) {
  const int16 x = CONVERT(int16, gx);
  const int16 y = CONVERT(int16, gy);
  const int16 square = x * x + y * y;
  return CONVERT(uchar16, CONVERT(int16, sqrt(CONVERT(float16, square < 255 * 255 ? square : 255 * 255) + 0.5f)));
}

INLINE uchar16 sobel_vector(global const uchar* centre, long stride, int x, int cols) {
#define AT(dy, dx) CONVERT(short16, LOAD_REPLICATED(uchar, centre + (dy) * stride, x + (dx), cols))
  const short16 falling = AT(1, 1) - AT(-1, -1);
  const short16 rising = AT(-1, 1) - AT(1, -1);
  return magnitude(falling + rising + ((AT(0, 1) - AT(0, -1)) << 1), falling - rising + ((AT(1, 0) - AT(-1, 0)) << 1));
}

kernel void sobel(global const uchar* in, Layout from_batch, global uchar* out, Layout to_batch, Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  global const uchar* centre = in + at(from, corner.y, 0);
  global uchar* row = out + at(to, corner.y, 0);
  const int end = min(corner.x + strips.cols, from.cols);
  if (corner.y == 0 || corner.y == from.rows - 1) {
    for (int x = corner.x; x < end; ++x) row[x] = 0;
    return;
  }
  for (int x = corner.x; x < end; x += 16) {
    if (x > 0 && x + 16 < from.cols) {
      // With these constants, the tests for the border drop out.
      store16(sobel_vector(centre + x - 1, from.stride, 1, 18), row + x);
    } else {
      STORE_FIRST(uchar, sobel_vector(centre, from.stride, x, from.cols), row + x, end - x);
    }
  }
  if (corner.x == 0) row[0] = 0;
  if (end == from.cols) row[end - 1] = 0;
}
