// A work-item walks down a strip that is one vector wide.

INLINE void load_squares(global const Sample* in, Layout frame, int y, int x, int rows, Lanes* pixels) {
  if (x >= REACH && x + 16 + REACH <= frame.cols) {
#pragma unroll
    for (int i = 0; i < rows * APERTURE; ++i)
      pixels[i] = keys_of(load16(in + nearest_row(frame, y + i / APERTURE) + x - REACH + i % APERTURE));
    return;
  }
  Sample wide[APERTURE + STEP_ROWS][16 + 2 * REACH];
#pragma unroll 1
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < 16 + 2 * REACH; ++i) wide[row][i] = in[nearest(frame, y + row, x - REACH + i)];
  }
#pragma unroll
  for (int i = 0; i < rows * APERTURE; ++i) pixels[i] = keys_of(load16(&wide[i / APERTURE][i % APERTURE]));
}

kernel void median(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  Lanes first_rows[(APERTURE - 1) * APERTURE];
  Lanes wires[STATE + STEP_ROWS * APERTURE];
  load_squares(in, from, corner.y - REACH, corner.x, APERTURE - 1, first_rows);
  start_walk(first_rows, wires);
  for (int y = corner.y; y < min(corner.y + strips.rows, to.rows); y += STEP_ROWS) {
    load_squares(in, from, y + REACH, corner.x, STEP_ROWS, wires + STATE);
    Lanes medians[STEP_ROWS];
    take_step(wires, medians);
#pragma unroll
    for (int i = 0; i < STEP_ROWS; ++i) {
      if (y + i < to.rows)
        STORE_FIRST(Sample, samples_of(medians[i]), out + at(to, y + i, corner.x), to.cols - corner.x);
    }
  }
}
