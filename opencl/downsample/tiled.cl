// For GPUs, with any factor and sigma. A group owns four output rows over 1024 input columns. Each work-item blurs four
// columns downwards for all four rows at once, so that a loaded pixel serves several. The sums go through local memory
// to the horizontal pass. Bound by the caches, since neighbouring groups read the same rows.

#define GROUP 256
#define SPAN (4 * GROUP)
#define MOST_INPUT_ROWS (3 * 32 + 2 * LARGEST_RADIUS + 1)

// Spreads strided accesses over the banks.
INLINE int padded(int column) { return column + column / 8; }

INLINE float weight_of(constant float* weights, int tap, int taps) { return tap >= 0 && tap < taps ? weights[tap] : 0; }

// A float4 holds one value for each of the group's output rows.
INLINE void downsample(global const Sample* in, Layout from, global Sample* out, Layout to, Strips tiles,
                       constant float* weights, int radius, int factor, local float4* row_weights, local float4* sums,
                       bool aligned) {
  const int2 corner = corner_of(tiles, get_group_id(0));
  const int item = get_local_id(0);
  const int taps = 2 * radius + 1;
  const int input_rows = 3 * factor + taps;
  for (int i = item; i < input_rows; i += GROUP) {
    row_weights[i] = (float4)(weight_of(weights, i, taps), weight_of(weights, i - factor, taps),
                              weight_of(weights, i - 2 * factor, taps), weight_of(weights, i - 3 * factor, taps));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int first_col = max(corner.x * factor - radius, 0) & -4;
  if (first_col + 4 * item < from.cols) {
    const Window window = window_at(in, from, first_col + 4 * item, 0, sizeof(Sample), 0, 4 / sizeof(Sample), aligned);
    float4 own[4] = {(float4)0, (float4)0, (float4)0, (float4)0};
#pragma unroll 4
    for (int row = 0; row < input_rows; ++row) {
      uint words[4];
      load_window(window, corner.y * factor - radius + row, words);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        // A byte under the exponent of 2^23 needs no conversion.
        own[i] += row_weights[row] *
                  (IS_FLOAT ? as_float(words[i]) : as_float(permute(words[0], 0x4B000000, 0x7440 + i)) - 0x1p23f);
      }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[padded(4 * item + i)] = own[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int x = corner.x + item; x < min(corner.x + tiles.cols, to.cols); x += GROUP) {
    float4 total = 0;
    for (int tap = 0; tap < taps; ++tap)
      total += weights[tap] * sums[padded(nearest_col(from, x * factor - radius + tap) - first_col)];
    const float rows[4] = {total.x, total.y, total.z, total.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (corner.y + i < to.rows) out[at(to, corner.y + i, x)] = blurred_sample(rows[i]);
    }
  }
}

kernel void downsample_aligned(global const Sample* in, Layout from, global Sample* out, Layout to, Strips tiles,
                               constant float* weights, int radius, int factor) {
  local float4 row_weights[MOST_INPUT_ROWS], sums[SPAN + SPAN / 8];
  downsample(in, from, out, to, tiles, weights, radius, factor, row_weights, sums, true);
}

kernel void downsample_anywhere(global const Sample* in, Layout from, global Sample* out, Layout to, Strips tiles,
                                constant float* weights, int radius, int factor) {
  local float4 row_weights[MOST_INPUT_ROWS], sums[SPAN + SPAN / 8];
  downsample(in, from, out, to, tiles, weights, radius, factor, row_weights, sums, false);
}
