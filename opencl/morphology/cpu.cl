// A work-item owns a few rows of a strip. The way down reads the core that their windows share only once. The way
// across doubles the span of the minima, until two of them cover a window.

#include "core/shared/morphology_pass.h"

#define MOST_ROWS 8

INLINE Keys keys_at(global const Sample* in, Layout from, int y, int x, uint flip) {
  const GLUE(Sample, 16) samples = LOAD_REPLICATED(Sample, in + nearest_row(from, y), x, from.cols);
  return keys_of(samples) ^ (Key)flip;
}

INLINE Keys least_of(Keys a, Keys b) { return a < b ? a : b; }

// There are no more rows in a piece than a window has.
kernel void filter(global const Sample* in, Layout from_batch, global const Sample* original, Layout first_batch,
                   global Sample* out, Layout to_batch, Strips pieces, MorphologyPass pass) {
  const Pixel corner = corner_of(pieces, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), first = frame_of(first_batch, corner.frame),
               to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  const int aperture = 2 * pass.reach + 1;
  const int rows = min(pieces.rows, from.rows - corner.y);
  const int cols = min(pieces.cols, from.cols - corner.x);
  Key lines[MOST_ROWS][STRIP_COLS + 256 + 32];

  for (int x = 0; x < cols + aperture - 1; x += 16) {
#define ROW(offset) keys_at(in, from, corner.y + (offset), corner.x - pass.reach + x, pass.flip)
    Keys least = ROW(pass.reach);
    for (int i = pass.reach - 1; i >= rows - 1 - pass.reach; --i) least = least_of(least, ROW(i));
    store16(least, &lines[rows - 1][x]);
    for (int i = rows - 2; i >= 0; --i) store16(least = least_of(least, ROW(i - pass.reach)), &lines[i][x]);
    Keys head = (Key)~0u;
    for (int i = 1; i < rows; ++i) {
      head = least_of(head, ROW(i + pass.reach));
      store16(least_of(head, load16(&lines[i][x])), &lines[i][x]);
    }
  }

  for (int i = 0; i < rows; ++i) {
    Key* line = lines[i];
    int span = 1;
    for (; 2 * span < aperture; span *= 2) {
      for (int x = 0; x < cols + aperture - 2 * span; x += 16)
        store16(least_of(load16(line + x), load16(line + x + span)), line + x);
    }
    for (int x = 0; x < cols; x += 16) {
      const Keys least = least_of(load16(line + x), load16(line + x + aperture - span)) ^ (Key)pass.flip;
      const GLUE(Sample, 16) result =
          MORPHOLOGY_RESULT(pass, samples_of(least),
                            LOAD_REPLICATED(Sample, original + at(first, corner.y + i, 0), corner.x + x, from.cols));
      STORE_FIRST(Sample, result, out + at(to, corner.y + i, corner.x + x), cols - x);
    }
  }
}
