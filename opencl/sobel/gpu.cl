// A work-item owns 16 columns of STRIP_ROWS rows. It issues all its 16-byte loads at once, then filters in registers,
// in floats that the pixels enter with no conversion. That leaves the kernel bound by memory.

// Pixel `index` of a row's six words, as 2^15 + level. Only differences are used.
INLINE float level_at(const uint* words, int index) {
  return as_float(permute(words[(index + 4) / 4], 0x47000000, 0x7404 + (index + 4) % 4 * 16));
}

// The output level, in the low byte. Adding 1/2 to the sum of squares keeps its root at least 0.0009 from any whole
// number up to 255, far more than the error of the root.
INLINE uint magnitude(float gx, float gy) {
  const float square = fmin(gx * gx + (gy * gy + 0.5f), 255 * 255 + 0.5f);
#if HAS_PTX
  float rounded;
  asm("{ .reg .f32 root; sqrt.approx.ftz.f32 root, %1; add.rz.f32 %0, root, 0f4B000000; }"
      : "=f"(rounded)
      : "f"(square));
  return as_uint(rounded);
#else
  return (uint)sqrt(square);
#endif
}

INLINE uint four_levels(const uint* above, const uint* here, const uint* below, int first) {
  uint levels[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int x = first + i;
#define ACROSS(row) (level_at(row, x + 1) - level_at(row, x - 1))
#define DOWN(column) (level_at(below, column) - level_at(above, column))
    levels[i] = magnitude(ACROSS(above) + ACROSS(below) + 2 * ACROSS(here), DOWN(x - 1) + DOWN(x + 1) + 2 * DOWN(x));
  }
  return pack_bytes(levels[0], levels[1], levels[2], levels[3], 0);
}

kernel void sobel(global const uchar* in, Layout from_batch, global uchar* out, Layout to_batch, Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  Window window;
  open_window(&window, in, from, corner.x, 1, 4, 1, 4, ALIGNED);
  uint rows[(STRIP_ROWS + 2) * 6];
  load_rows(&window, corner.y - 1, STRIP_ROWS + 2, 1, rows);

  const int last = window.cols - 1;
  const uint4 outer_columns = (uint4)(bytes_from(last) | (corner.x == 0 ? 255 : 0), bytes_from(last - 4),
                                      bytes_from(last - 8), bytes_from(last - 12));
#pragma unroll
  for (int i = 0; i < STRIP_ROWS; ++i) {
    const int y = corner.y + i;
#define LEVELS(first) four_levels(rows + 6 * i, rows + 6 * (i + 1), rows + 6 * (i + 2), first)
    const uint4 levels = (uint4)(LEVELS(0), LEVELS(4), LEVELS(8), LEVELS(12));
    const uint inner_row = y == 0 || y == from.rows - 1 ? 0 : ~0u;
    store_pixels(out, to, y, corner.x, levels & ~outer_columns & inner_row, 4, 4, ALIGNED, y < from.rows);
  }
}
