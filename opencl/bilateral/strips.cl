// For small radii on a GPU. A work-item walks down a strip of columns with its rows in registers. A weight is the same
// in both directions, so it computes one for each pair of pixels inside the strip. Bound by the exponentials.

#define EACH (4 / SAMPLE_BYTES)
#define MARGIN_WORDS ((RADIUS + EACH - 1) / EACH)
#define WIDTH (STRIP_COLS + 2 * RADIUS)
#define LEVEL(dy, x) rows->levels[(dy) * WIDTH + RADIUS + (x)]

// A row of the strip, and the RADIUS below it.
typedef struct {
  float levels[(RADIUS + 1) * WIDTH];
  float weights[(RADIUS + 1) * STRIP_COLS];
  float pulls[(RADIUS + 1) * STRIP_COLS];
} OpenRows;

// Moves every row up, and makes `words` the last.
INLINE void push_row(OpenRows* rows, const uint* words, float scale) {
#pragma unroll
  for (int i = 0; i < RADIUS * WIDTH; ++i) rows->levels[i] = rows->levels[i + WIDTH];
#pragma unroll
  for (int i = 0; i < RADIUS * STRIP_COLS; ++i)
    rows->weights[i] = rows->weights[i + STRIP_COLS], rows->pulls[i] = rows->pulls[i + STRIP_COLS];
#pragma unroll
  for (int i = RADIUS * STRIP_COLS; i < (RADIUS + 1) * STRIP_COLS; ++i) rows->weights[i] = 1, rows->pulls[i] = 0;
#pragma unroll
  for (int x = -RADIUS; x < STRIP_COLS + RADIUS; ++x) {
    const float scaled = float_at(words, MARGIN_WORDS * EACH + x, EACH) * scale;
    LEVEL(RADIUS, x) = BOUNDED(scaled);
  }
}

INLINE bool is_own(int x) { return x >= 0 && x < STRIP_COLS; }

INLINE void add_to(OpenRows* rows, int dy, int x, float weight, float difference) {
  if (!is_own(x)) return;
  rows->weights[dy * STRIP_COLS + x] += weight;
  rows->pulls[dy * STRIP_COLS + x] += weight * difference;
}

// Weighs each pair that has its earlier pixel in the first row. That completes the first row's sums.
INLINE void weigh(OpenRows* rows, float spatial) {
#pragma unroll
  for (int x = -RADIUS; x < STRIP_COLS + RADIUS; ++x) {
#pragma unroll
    for (int dy = 0; dy <= RADIUS; ++dy) {
#pragma unroll
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
        if (!is_in_disc(dy, dx) || (dy == 0 && dx <= 0) || (!is_own(x) && !is_own(x + dx))) continue;
        const float difference = LEVEL(dy, x + dx) - LEVEL(0, x);
        const float weight = weight_of(difference, spatial * (dy * dy + dx * dx));
        add_to(rows, 0, x, weight, difference);
        add_to(rows, dy, x + dx, weight, -difference);
      }
    }
  }
}

// A float, or a rounded level in the low bits.
INLINE uint result_at(const OpenRows* rows, const uint* pixels, int x, Falloff falloff) {
  const float pixel = SAMPLE_IS_F32 ? as_float(pixels[MARGIN_WORDS + x / EACH]) : 0;
  const float mean = mean_of(pixel, LEVEL(0, x), rows->pulls[x], rows->weights[x], falloff);
  return as_uint(SAMPLE_IS_F32 ? mean : mean + 0x1p23f);
}

// `pixels` is the first row as it was loaded. Only floats use it.
INLINE void store_row(const OpenRows* rows, const uint* pixels, global Sample* out, Layout to, int y, int x,
                      Falloff falloff) {
  uint results[STRIP_COLS];
#pragma unroll
  for (int i = 0; i < STRIP_COLS; ++i) results[i] = result_at(rows, pixels, i, falloff);
#define FOUR(first) results[first], results[(first) + 1], results[(first) + 2], results[(first) + 3]
  if (!SAMPLE_IS_F32) {
#define WORD(i) pack_samples(results + (i) * EACH % STRIP_COLS, EACH)
    store_cheaply(out, to, y, x, (uint4)(WORD(0), WORD(1), WORD(2), WORD(3)), STRIP_COLS / EACH, EACH, ALIGNED,
                  y < to.rows);
  } else if (ALIGNED) {
#pragma unroll
    for (int i = 0; i < STRIP_COLS; i += 4) store_pixels(out, to, y, x + i, (uint4)(FOUR(i)), 4, 1, true, y < to.rows);
  } else {
#pragma unroll
    for (int i = 0; i < STRIP_COLS; ++i) store_pixels(out, to, y, x + i, results[i], 1, 1, false, y < to.rows);
  }
}

kernel void bilateral(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips strips,
                      Falloff falloff) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  Window window;
  open_window(&window, in, from, corner.x, MARGIN_WORDS, STRIP_COLS / EACH, MARGIN_WORDS, EACH, ALIGNED);
  OpenRows rows;
#pragma unroll
  for (int i = 0; i < (RADIUS + 1) * WIDTH; ++i) rows.levels[i] = 0;
#pragma unroll
  for (int i = 0; i < (RADIUS + 1) * STRIP_COLS; ++i) rows.weights[i] = rows.pulls[i] = 0;
  uint next[STRIP_COLS / EACH + 2 * MARGIN_WORDS];
  load_replicated(&window, corner.y - RADIUS, 1, 1, next);
#pragma unroll 1
  for (int y = corner.y - 2 * RADIUS; y < corner.y + strips.rows; ++y) {
    push_row(&rows, next, falloff.scale);
    load_replicated(&window, y + RADIUS + 1, 1, 1, next);
    uint again[STRIP_COLS / EACH + 2 * MARGIN_WORDS];
    if (SAMPLE_IS_F32) load_replicated(&window, y, 1, 1, again);
    if (y >= corner.y - RADIUS) weigh(&rows, falloff.spatial);
    if (y >= corner.y) store_row(&rows, again, out, to, y, corner.x, falloff);
  }
}
