// A work-item owns 16 columns of STRIP_ROWS rows. It issues all its 16-byte loads at once, then filters in registers,
// with halves.cl or floats.cl. That leaves the kernel bound by memory.

kernel void sobel(global const uchar* in, Layout from_batch, global uchar* out, Layout to_batch, Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  Window window;
  open_window(&window, in, from, corner.x, 1, 4, 1, 4, ALIGNED);
  uint rows[(STRIP_ROWS + 2) * 6];
  load_rows(&window, corner.y - 1, STRIP_ROWS + 2, 1, rows);

  const uint4 outer = outer_columns(corner.x, window.cols);
#pragma unroll
  for (int i = 0; i < STRIP_ROWS; ++i) {
    const int y = corner.y + i;
    const uint4 levels = levels_of(rows + 6 * i, rows + 6 * (i + 1), rows + 6 * (i + 2));
    const uint inner_row = y == 0 || y == from.rows - 1 ? 0 : ~0u;
    store_pixels(out, to, y, corner.x, levels & ~outer & inner_row, 4, 4, ALIGNED, y < from.rows);
  }
}
