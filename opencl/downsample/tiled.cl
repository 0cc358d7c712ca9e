// For GPUs, with any factor and sigma. A group owns eight output rows over a few hundred input columns. Each work-item
// blurs four columns downwards for all eight rows at once, so that a loaded pixel serves several. The sums go through
// local memory to the horizontal pass. Bound by the caches, since neighbouring groups read the same rows.

#define ROWS 8
#define BATCH 4
#define WORDS ((int)sizeof(Sample))

// Spreads strided accesses over the banks.
INLINE int padded(int column) { return column + (column >> 3); }

// A float8 holds one value for each of the group's output rows.
INLINE void blur_down(global const Sample* in, Layout from, int top, int x, local const float8* row_weights, int rows,
                      float8* sums) {
  Window window;
  open_window(&window, in, from, x, 0, WORDS, 0, 4 / WORDS, ALIGNED);
  sums[0] = sums[1] = sums[2] = sums[3] = 0;
  for (int row = 0; row < rows; row += BATCH) {
    uint words[BATCH * WORDS];
    load_rows(&window, top + row, BATCH, 1, words);
#pragma unroll
    for (int i = 0; i < 4 * BATCH; ++i)
      sums[i % 4] += row_weights[row + i / 4] * float_at(words + i / 4 * WORDS, i % 4, 4 / WORDS);
  }
}

// The tile has `fours` times four input columns, usually a four for each work-item. `row_weights` has `rows` entries,
// and the columns' sums follow, first those of the upper four output rows.
kernel void downsample(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips tiles,
                       constant float* weights, int radius, int factor, int rows, int fours,
                       local float8* row_weights) {
  const Pixel corner = corner_of(tiles, get_group_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  local float4* upper = (local float4*)(row_weights + rows);
  local float4* lower = upper + padded(4 * fours);
  const int item = get_local_id(0);
  const int items = get_local_size(0);
  const int taps = 2 * radius + 1;
  for (int i = item; i < rows * ROWS; i += items) {
    const int tap = i / ROWS - i % ROWS * factor;
    ((local float*)row_weights)[i] = tap >= 0 && tap < taps ? weights[tap] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int first_col = max(corner.x * factor - radius, 0) & -4;
  for (int four = item; four < fours && first_col + 4 * four < from.cols; four += items) {
    float8 sums[4];
    blur_down(in, from, corner.y * factor - radius, first_col + 4 * four, row_weights, rows, sums);
#pragma unroll
    for (int i = 0; i < 4; ++i) upper[padded(4 * four + i)] = sums[i].lo, lower[padded(4 * four + i)] = sums[i].hi;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int x = corner.x + item; x < min(corner.x + tiles.cols, to.cols); x += items) {
    float8 total = 0;
    for (int tap = 0; tap < taps; ++tap) {
      const int column = padded(nearest_col(from, x * factor - radius + tap) - first_col);
      total += weights[tap] * (float8)(upper[column], lower[column]);
    }
#pragma unroll
    for (int i = 0; i < ROWS; ++i, total = total.s12345677) {
      if (corner.y + i < to.rows) out[at(to, corner.y + i, x)] = blurred_sample(total.s0);
    }
  }
}
