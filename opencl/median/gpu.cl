// A work-item walks down a strip of columns, with the networks in its registers. A register holds two pixels, half a
// strip apart. Bound by the rate of instructions, and at aperture 3 by memory.

#define WORDS (COLUMNS / 2)
#define ROW_WORDS (WORDS + 2)

// Two neighbouring pairs share the first permutation.
INLINE void unpack_rows(const uint* words, int rows, Lanes* pairs) {
#pragma unroll
  for (int i = 0; i < rows * ROW_INPUTS; ++i) {
    const uint* row = words + i / ROW_INPUTS * ROW_WORDS;
    const int first = 4 - REACH + i % ROW_INPUTS;
    const int left = first & ~1;
    const int right = left + COLUMNS;
    const uint two_pairs = permute(row[left / 4], row[right / 4], select_pairs(left % 4, right % 4));
    pairs[i] = permute(two_pairs, 0, select_widened(first % 2, first % 2 + 2));
  }
}

INLINE uint4 pack_row(const Lanes* pairs) {
#define TWO_PAIRS(first) (pairs[first] + 256 * pairs[(first) + 1])
  uint words[4] = {TWO_PAIRS(0), 0, 0, 0};
#pragma unroll
  for (int i = 0; i < WORDS / 2; ++i) {
    words[i] = permute(TWO_PAIRS(4 * i), TWO_PAIRS(4 * i + 2), select_low_halves());
    words[i + WORDS / 2] = permute(TWO_PAIRS(4 * i), TWO_PAIRS(4 * i + 2), select_high_halves());
  }
  return (uint4)(words[0], words[1], words[2], words[3]);
}

kernel void median(global const uchar* in, Layout from_batch, global uchar* out, Layout to_batch, Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  Window window;
  open_window(&window, in, from, corner.x, 1, WORDS, 1, 4, ALIGNED);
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
        store_pixels(out, to, y + i, corner.x, words, WORDS, 4, ALIGNED, y + i < to.rows);
      } else {
        store_cheaply(out, to, y + i, corner.x, words, WORDS, ALIGNED, y + i < to.rows);
      }
    }
  }
}
