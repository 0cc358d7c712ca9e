// gpu_front_end.cl for aperture 3 and the L1 norm, on NVIDIA's GPUs. Sums and magnitudes stay under 2048, so all of it
// runs exactly on pairs of halves. A work-item owns 16 columns and rolls down its rows. Bound by arithmetic.

#define BATCH 4

// The last two rows of pixels, and their horizontal differences.
typedef struct {
  Pair pixels[2][12];
  Pair across[2][10];
} Filter;

// For the 16 pixels and one more on either side.
typedef struct {
  Pair x[10], y[10], m[10];
} Gradients;

// Takes the next row's six words, and finds the gradients of the row before it, of which `inside` columns are in the
// image.
INLINE void advance(Filter* filter, const uint* words, bool at_left, int inside, Gradients* g) {
  Pair below[12];
  Pair down[12];
#pragma unroll
  for (int i = 0; i < 12; ++i) {
    below[i] = pair_at(words, i - 2, IN_ONES);
    down[i] = minus(below[i], filter->pixels[0][i]);
    filter->pixels[0][i] = filter->pixels[1][i];
    filter->pixels[1][i] = below[i];
  }
#pragma unroll
  for (int i = 0; i < 10; ++i) {
    const Pair across = minus(below[i + 2], below[i]);
    g->x[i] = smooth(filter->across[0][i], filter->across[1][i], across);
    g->y[i] = smooth(down[i], down[i + 1], down[i + 2]);
    g->m[i] = plus(absolute(g->x[i]), absolute(g->y[i]));
    filter->across[0][i] = filter->across[1][i];
    filter->across[1][i] = across;
  }
  g->m[0] &= at_left ? 0xFFFF0000 : ~0u;
  if (inside <= 16) {
    Pair limit = both(inside);
    asm volatile("" : "+r"(limit));  // or every work-item would take this path
#pragma unroll
    for (int i = 0; i < 10; ++i) g->m[i] = times(g->m[i], one_if_above(limit, pair_of(i - 1, i + 7)));
  }
}

// slope * x - y, with the right sign. The slope has too many bits for a half, so it comes in two parts. Where the sign
// is in doubt, the first result is small, and so exact.
INLINE Pair below_line(uint slope, Pair x, Pair y) {
  return times_plus(x, both(slope % 256 / 32768.0f), times_plus(x, both(slope / 256 / 128.0f), negated(y)));
}

// The candidates' bits in x, and the strong pixels' in y.
INLINE uint2 suppress(const Pair* above, const Gradients* here, const Pair* below, Pair low, Pair high) {
  // Eight doublings take this to 1024, whose last ten bits count in ones.
  uint2 bits = both(4);
#pragma unroll
  for (int i = 8; i >= 1; --i) {
    const Pair across = absolute(here->x[i]);
    const Pair down = absolute(here->y[i]);
    // What the pixel must exceed in each direction. It may equal the neighbour to its right or below it.
    const Pair horizontal = larger(here->m[i - 1], minus(here->m[i + 1], both(1)));
    const Pair vertical = larger(above[i], minus(below[i], both(1)));
    Pair rival = bitselect(larger(above[i - 1], below[i + 1]), larger(above[i + 1], below[i - 1]),
                           exceeds(0, times(here->x[i], here->y[i])));
    rival = bitselect(rival, vertical, exceeds(0, below_line(STEEP, across, down)));
    rival = bitselect(rival, horizontal, exceeds(below_line(SHALLOW, across, down), 0));
    bits.x = times_plus(bits.x, both(2), one_if_above(here->m[i], larger(rival, low)));
    bits.y = times_plus(bits.y, both(2), one_if_above(here->m[i], high));
  }
  return (uint2)(permute(bits.x, 0, select_narrowed()), permute(bits.x & bits.y, 0, select_narrowed()));
}

INLINE int columns_inside(const Window* window, int y) { return y < 0 || y >= window->rows ? -1 : window->cols; }

kernel void front_end(global const uchar* in, Layout from_batch, global const uchar* unused, Layout unused_layout,
                      Strips strips, uint low, uint high, global ushort* candidates, global ushort* strong, uint stride,
                      uint frame_stride) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  candidates += (size_t)corner.frame * frame_stride * 2, strong += (size_t)corner.frame * frame_stride * 2;
  Window window;
  open_window(&window, in, from, corner.x, 1, 4, 1, 4, ALIGNED);
  const Pair low_pair = both(min(low, 2047u));
  const Pair high_pair = both(min(high, 2047u));

  uint words[BATCH * 6];
  Filter filter = {{{0}}, {{0}}};
  Gradients above, here;
  load_replicated(&window, corner.y - 2, 4, 1, words);
#pragma unroll
  for (int i = 0; i < 4; ++i)
    advance(&filter, words + 6 * i, corner.x == 0, columns_inside(&window, corner.y - 3 + i), i < 3 ? &above : &here);

  // The planes have whole tiles, so rows just past the image can be written too. They come out 0.
  uint place = corner.y * 2 * stride + corner.x / 16;
  for (int y = corner.y; y < min(corner.y + strips.rows, from.rows); y += BATCH) {
    prefetch_rows(&window, y + 2 + BATCH, BATCH, 1);
    load_replicated(&window, y + 2, BATCH, 1, words);
#pragma unroll
    for (int i = 0; i < BATCH; ++i, place += 2 * stride) {
      Gradients below;
      advance(&filter, words + 6 * i, corner.x == 0, columns_inside(&window, y + i + 1), &below);
      const uint2 bits = suppress(above.m, &here, below.m, low_pair, high_pair);
      candidates[place] = bits.x;
      strong[place] = bits.y;
      above = here;
      here = below;
    }
  }
}
