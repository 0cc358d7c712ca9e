// A work-item owns 16 columns of STRIP_ROWS rows. It issues all its loads at once, then filters in registers. The same
// vectors become SIMD instructions on a CPU and independent scalar ones on a GPU, where memory sets the limit.

#if IS_CPU
typedef short16 Sums;
#define widen convert_short16
#else
typedef int16 Sums;
#define widen convert_int16
#endif

// The horizontal halves of the two filters.
typedef struct {
  Sums smooth;
  Sums slope;
} Filtered;

INLINE Filtered filter_across(uchar before, uchar16 pixels, uchar after) {
  const Sums left = widen((uchar16)(before, pixels.s012, pixels.s3456, pixels.s789abcde));
  const Sums right = widen((uchar16)(pixels.s12345678, pixels.s9abc, pixels.sdef, after));
  return (Filtered){left + (widen(pixels) << 1) + right, right - left};
}

// Adding 1/2 to the sum of squares keeps its root at least 0.0009 from any whole number up to 255, far more than the
// error of the root.
INLINE uchar16 magnitude(Sums gx, Sums gy) {
  const int16 x = convert_int16(gx);
  const int16 y = convert_int16(gy);
  const float16 square = convert_float16(min(x * x + y * y, 255 * 255)) + 0.5f;
#if HAS_PTX
  // NVIDIA's native root is accurate enough. The additions round it down into the low byte, faster than a conversion.
  return convert_uchar16(as_uint16(native_sqrt(square) - 0.5f + 0x1.8p23f));
#else
  return convert_uchar16(convert_int16(sqrt(square)));
#endif
}

INLINE void sobel(global const uchar* in, Layout from, global uchar* out, Layout to, Strips strips, bool aligned) {
  const int2 corner = corner_of(strips, get_global_id(0));
  if (!contains(from, corner.y, corner.x)) return;
  const int x = corner.x;

  uchar before[STRIP_ROWS + 2];
  uchar16 pixels[STRIP_ROWS + 2];
  uchar after[STRIP_ROWS + 2];
#pragma unroll
  for (int i = 0; i < STRIP_ROWS + 2; ++i) {
    global const uchar* row = in + nearest_row(from, corner.y - 1 + i);
    before[i] = row[nearest_col(from, x - 1)];
    pixels[i] = load_pixels(row, x, from.cols, aligned);
    after[i] = row[nearest_col(from, x + 16)];
  }

  const int16 columns = x + LANE_NUMBERS;
  const uint4 inner_columns = as_uint4(convert_char16(columns > 0 && columns < from.cols - 1));
  Filtered above = filter_across(before[0], pixels[0], after[0]);
  Filtered here = filter_across(before[1], pixels[1], after[1]);
#pragma unroll
  for (int i = 0; i < STRIP_ROWS; ++i) {
    const int y = corner.y + i;
    const Filtered below = filter_across(before[i + 2], pixels[i + 2], after[i + 2]);
    const uchar16 levels = magnitude(above.slope + (here.slope << 1) + below.slope, below.smooth - above.smooth);
    const uint inner_row = y == 0 || y == from.rows - 1 ? 0 : ~0u;
    if (y < from.rows) store_pixels(out, to, y, x, as_uchar16(as_uint4(levels) & inner_columns & inner_row));
    above = here;
    here = below;
  }
}

kernel void sobel_aligned(global const uchar* in, Layout from, global uchar* out, Layout to, Strips strips) {
  sobel(in, from, out, to, strips, true);
}

kernel void sobel_anywhere(global const uchar* in, Layout from, global uchar* out, Layout to, Strips strips) {
  sobel(in, from, out, to, strips, false);
}
