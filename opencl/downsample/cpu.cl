// A work-item owns a piece of one output row, at most 2048 input columns wide. It blurs downwards first, at the kept
// row only, with 8-bit pixels in 16-bit lanes. The columns are then dealt out into phases, which makes every tap of the
// horizontal pass a plain vector load. FACTOR is a constant for the common factors, and 0 for the others.

#define MOST_TAPS (2 * LARGEST_RADIUS + 1)
#define BUFFER (2048 + MOST_TAPS + 32 * 32)

#if SAMPLE_IS_F32
typedef float Weight;
typedef float16 Lanes;
#define load_lanes(row, x, cols) LOAD_REPLICATED(Sample, row, x, cols)
#define blurred_samples(sums) (sums)
#elif SAMPLE_IS_U16
typedef float Weight;
typedef float16 Lanes;
#define load_lanes(row, x, cols) CONVERT(float16, LOAD_REPLICATED(Sample, row, x, cols))
#define blurred_samples(sums) CONVERT(ushort16, CONVERT(int16, (sums) + 0.5f))
#else
typedef ushort Weight;
typedef ushort16 Lanes;
#define load_lanes(row, x, cols) CONVERT(ushort16, LOAD_REPLICATED(Sample, row, x, cols))
#define blurred_samples(sums) CONVERT(uchar16, (CONVERT(int16, sums) + 32768) >> 16)
#endif

// Two vectors, which hide the latency of the sums. The weights are symmetric, so two taps share a product.
INLINE void blur_down(global const Sample* in, const ulong* rows, const Weight* weights, int radius, int x, int cols,
                      float* sums) {
#define TAP(tap, i) load_lanes(in + rows[tap], x + 16 * (i), cols)
  Lanes first = weights[radius] * TAP(radius, 0);
  Lanes second = weights[radius] * TAP(radius, 1);
  for (int tap = 0; tap < radius; ++tap) {
    first += weights[tap] * (TAP(tap, 0) + TAP(2 * radius - tap, 0));
    second += weights[tap] * (TAP(tap, 1) + TAP(2 * radius - tap, 1));
  }
  store16(CONVERT(float16, first), sums);
  store16(CONVERT(float16, second), sums + 16);
}

kernel void downsample(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips pieces,
                       constant float* weights, int radius, int any_factor) {
  const int factor = FACTOR != 0 ? FACTOR : any_factor;
  const Pixel corner = corner_of(pieces, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(to, corner.y, corner.x)) return;
  const int count = min(pieces.cols, to.cols - corner.x);
  const int length = (count + 15) / 16 * 16 + 2 * radius / factor;  // of a phase

  ulong rows[MOST_TAPS];
  Weight down_weights[MOST_TAPS];
  int tap_starts[MOST_TAPS];
  for (int tap = 0; tap <= 2 * radius; ++tap) {
    rows[tap] = nearest_row(from, corner.y * factor - radius + tap);
    down_weights[tap] = weights[tap];
    tap_starts[tap] = tap % factor * length + tap / factor;
  }

  float sums[BUFFER];
  const int first_col = corner.x * factor - radius;
  for (int i = 0; i < length * factor; i += 32) {
    const int x = first_col + i;
    if (x >= 0 && x + 32 <= from.cols) {
      // With these constants, the tests for the border drop out.
      blur_down(in + x, rows, down_weights, radius, 0, 32, sums + i);
    } else {
      blur_down(in, rows, down_weights, radius, x, from.cols, sums + i);
    }
  }

  float phases[BUFFER];
  for (int phase = 0; phase < factor; ++phase) {
    for (long x = 0; x < length; ++x) phases[phase * length + x] = sums[x * factor + phase];
  }

  for (int x = 0; x < count; x += 16) {
#define PHASE(tap) load16(phases + tap_starts[tap] + x)
    float16 total = weights[radius] * PHASE(radius);
    for (int tap = 0; tap < radius; ++tap) total += weights[tap] * (PHASE(tap) + PHASE(2 * radius - tap));
    STORE_FIRST(Sample, blurred_samples(total), out + at(to, corner.y, corner.x + x), count - x);
  }
}
