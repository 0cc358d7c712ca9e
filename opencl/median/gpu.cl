// A work-item walks down a strip of columns, with the networks in its registers. Bound by the rate of instructions, and
// at aperture 3 by memory.

kernel void median(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  Window window;
  open_window(&window, in, from, corner.x, MARGIN, WORDS, MARGIN, EACH, ALIGNED);
  uint first_rows[(APERTURE - 1) * ROW_WORDS];
  uint rows[STEP_ROWS * ROW_WORDS];
  load_replicated(&window, corner.y - REACH, APERTURE - 1, 1, first_rows);
  load_replicated(&window, corner.y + REACH, STEP_ROWS, 1, rows);
  Lanes first_pairs[(APERTURE - 1) * ROW_INPUTS];
  Lanes wires[STATE + STEP_ROWS * ROW_INPUTS];
  unpack_rows(first_rows, APERTURE - 1, first_pairs);
  start_walk(first_pairs, wires);

  const int bottom = corner.y + strips.rows;
#pragma unroll 1
  for (int y = corner.y; y < bottom; y += STEP_ROWS) {
    unpack_rows(rows, STEP_ROWS, wires + STATE);
    if (y + STEP_ROWS < bottom) load_replicated(&window, y + STEP_ROWS + REACH, STEP_ROWS, 1, rows);
    Lanes medians[STEP_ROWS * COLUMNS];
    take_step(wires, medians);
#pragma unroll
    for (int i = 0; i < STEP_ROWS; ++i) {
      const uint4 words = pack_row(medians + i * COLUMNS);
      if (APERTURE == 3) {
        store_pixels(out, to, y + i, corner.x, words, WORDS, EACH, ALIGNED, y + i < to.rows);
      } else {
        store_cheaply(out, to, y + i, corner.x, words, WORDS, EACH, ALIGNED, y + i < to.rows);
      }
    }
  }
}
