// Gradients, suppression and thresholds for any aperture and norm, into bit planes. A work-item owns 8 columns and
// rolls down its rows, with the filter's input and three rows of magnitudes in registers. The vertical sums fit 16
// bits, so they take two pixels to an instruction. Bound by arithmetic.

// The strip's columns, and one on either side.
#define COLS 10

typedef struct {
  int x[COLS], y[COLS];
} Gradients;

#if APERTURE == 0
typedef short Sample;
#else
typedef uchar Sample;

// Drops the first of the filter's rows, which hold 16 pixels in pairs, and appends row y.
INLINE void take_row(const Window* window, int y, uint rows[APERTURE][8]) {
  uint words[4];
  load_replicated(window, y, 1, 1, words);
#pragma unroll
  for (int pair = 0; pair < 8; ++pair) {
#pragma unroll
    for (int i = 1; i < APERTURE; ++i) rows[i - 1][pair] = rows[i][pair];
    rows[APERTURE - 1][pair] = permute(words[pair / 2], 0, select_widened(pair % 2 * 2, pair % 2 * 2 + 1));
  }
}

INLINE void filter(uint rows[APERTURE][8], Gradients* g) {
  const int bias = 4096;  // keeps a negative slope from borrowing from the pixel beside it
  int smooth[16];
  int slope[16];
#pragma unroll
  for (int pair = 0; pair < 8; ++pair) {
    uint smooth_pair = 0;
    uint slope_pair = bias * 0x10001;
#pragma unroll
    for (int i = 0; i < APERTURE; ++i) {
      smooth_pair += smoothing_tap(i) * rows[i][pair];
      slope_pair += derivative_tap(i) * rows[i][pair];
    }
    smooth[2 * pair] = smooth_pair & 0xFFFF;
    smooth[2 * pair + 1] = smooth_pair >> 16;
    slope[2 * pair] = slope_pair & 0xFFFF;
    slope[2 * pair + 1] = slope_pair >> 16;
  }
#pragma unroll
  for (int col = 0; col < COLS; ++col) {
    int across = 0;
    int down = -(bias << (APERTURE - 1));
#pragma unroll
    for (int i = 0; i < APERTURE; ++i) {
      across += derivative_tap(i) * smooth[col + 3 - RADIUS + i];
      down += smoothing_tap(i) * slope[col + 3 - RADIUS + i];
    }
    g->x[col] = SCALED(across);
    g->y[col] = SCALED(down);
  }
}
#endif

// `second` is gy where the caller supplies the gradients. The planes' strides count 32-bit words.
kernel void front_end(global const Sample* in, Layout from_batch, global const Sample* second, Layout other_batch,
                      Strips strips, uint low, uint high, global uchar* candidates, global uchar* strong, uint stride,
                      uint frame_stride) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), other = frame_of(other_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  candidates += (size_t)corner.frame * frame_stride * 4, strong += (size_t)corner.frame * frame_stride * 4;
#if APERTURE != 0
  Window window;
  open_window(&window, in, from, corner.x, 1, 2, 1, 4, ALIGNED);
  uint rows[APERTURE][8] = {{0}};
#pragma unroll
  for (int i = -RADIUS; i < RADIUS; ++i) take_row(&window, corner.y - 1 + i, rows);
#endif

  uint m[3][COLS] = {{0}};
  Gradients here = {{0}, {0}};
  for (int y = corner.y - 2; y < min(corner.y + strips.rows, from.rows); ++y) {
    Gradients below;
#if APERTURE != 0
    prefetch_rows(&window, y + RADIUS + 5, 1, 1);
    take_row(&window, y + 1 + RADIUS, rows);
    filter(rows, &below);
#endif
    const uint inside = y + 1 >= 0 && y + 1 < from.rows ? from.cols : 0;
#pragma unroll
    for (int i = 0; i < COLS; ++i) {
      const int x = corner.x - 1 + i;
#if APERTURE == 0
      below.x[i] = in[nearest(from, y + 1, x)];
      below.y[i] = second[nearest(other, y + 1, x)];
#endif
      m[0][i] = m[1][i];
      m[1][i] = m[2][i];
      m[2][i] = (uint)x < inside ? magnitude(below.x[i], below.y[i]) : 0;
    }

    uint is_candidate = 0;
    uint is_strong = 0;
#pragma unroll
    for (int i = 1; i < COLS - 1; ++i) {
      if (is_local_maximum(here.x[i], here.y[i], m[0] + i, m[1] + i, m[2] + i) & (m[1][i] > low))
        is_candidate |= 1 << (i - 1);
      if (m[1][i] > high) is_strong |= 1 << (i - 1);
    }
#pragma unroll
    for (int i = 0; i < COLS; ++i) here.x[i] = below.x[i], here.y[i] = below.y[i];
    if (y < corner.y) continue;
    candidates[y * 4 * stride + corner.x / 8] = is_candidate;
    strong[y * 4 * stride + corner.x / 8] = is_candidate & is_strong;
  }
}
