// Gradients, suppression and thresholds into bit planes. A work-item rolls down a piece of the image, with its last
// three rows of gradients in private buffers that stay in the first-level cache. Suppression has no branch: it selects
// the rival that each lane must beat. L1 magnitudes at apertures 3 and 5 fit 16-bit lanes; everything else takes 32.

#if (APERTURE == 3 || APERTURE == 5) && !L2
#define Lane short
#define LARGEST SHRT_MAX
#else
#define Lane int
#define LARGEST INT_MAX
#endif

#if APERTURE == 0
#define Sample short
#else
#define Sample uchar
#endif

#define Lanes GLUE(Lane, 16)
#define to_lanes(vector) CONVERT(Lanes, vector)

// A squared magnitude can be 2^31, so those are held less 1, to compare as signed numbers.
#define ZERO ((Lane)(L2 ? -1 : 0))

// Buffers are indexed by column from the piece's first, with room for two vectors on either side.
#define BUFFER (PIECE_COLS + 64)
#define LOAD(buffer, x) load16((buffer) + 32 + (x))
#define STORE(lanes, buffer, x) store16(lanes, (buffer) + 32 + (x))

typedef struct {
  Lane gx[BUFFER], gy[BUFFER], m[BUFFER];
} __attribute__((aligned(64))) Row;

INLINE Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }

INLINE void keep(Row* row, int x, Lanes gx, Lanes gy) {
  STORE(gx, row->gx, x);
  STORE(gy, row->gy, x);
  STORE(L2 ? gx * gx + (gy * gy + ZERO) : larger(gx, -gx) + larger(gy, -gy), row->m, x);
}

// Fills `row` for the `cols` columns from `left`. Magnitudes are 0 outside the image.
INLINE void find_row(global const Sample* in, Layout from, global const Sample* second, Layout other, int y, int left,
                     int cols, Row* row) {
  if (y < 0 || y >= from.rows) {
    for (int x = -16; x < cols + 16; x += 16) STORE((Lanes)ZERO, row->m, x);
    return;
  }
#if APERTURE == 0
  for (int x = -16; x < cols + 16; x += 16) {
    keep(row, x, to_lanes(LOAD_REPLICATED(Sample, in + at(from, y, 0), left + x, from.cols)),
         to_lanes(LOAD_REPLICATED(Sample, second + at(other, y, 0), left + x, from.cols)));
  }
#else
  Lane smooth[BUFFER] __attribute__((aligned(64)));
  Lane slope[BUFFER] __attribute__((aligned(64)));
  for (int x = -16; x < cols + 16; x += 16) {
    Lanes smooth_sum = 0;
    Lanes slope_sum = 0;
#pragma unroll
    for (int i = 0; i < APERTURE; ++i) {
      const Lanes pixels =
          to_lanes(LOAD_REPLICATED(Sample, in + nearest_row(from, y + i - RADIUS), left + x, from.cols));
      smooth_sum += (Lane)smoothing_tap(i) * pixels;
      slope_sum += (Lane)derivative_tap(i) * pixels;
    }
    STORE(smooth_sum, smooth, x);
    STORE(slope_sum, slope, x);
  }
  for (int x = -16; x < cols + 16; x += 16) {
    Lanes across = 0;
    Lanes down = 0;
#pragma unroll
    for (int i = 0; i < APERTURE; ++i) {
      across += (Lane)derivative_tap(i) * LOAD(smooth, x + i - RADIUS);
      down += (Lane)smoothing_tap(i) * LOAD(slope, x + i - RADIUS);
    }
    keep(row, x, SCALED(across), SCALED(down));
  }
#endif
  if (left == 0) row->m[32 - 1] = ZERO;
  if (left + cols == from.cols) STORE((Lanes)ZERO, row->m, cols);
}

// What a pixel must exceed. It may equal the neighbour to its right or below it.
INLINE Lanes rival(const Row* above, const Row* here, const Row* below, int x) {
  const Lanes gx = LOAD(here->gx, x);
  const Lanes gy = LOAD(here->gy, x);
  const Lanes across = larger(gx, -gx);
  const Lanes down = larger(gy, -gy);
  const Lanes limit = to_lanes(CONVERT(int16, across) * (int)(2 * SHALLOW) >> 16);
  // The slope is in lowest terms, so a pixel lies exactly on it only if across is 32768.
  const Lanes shallow = APERTURE == 0 ? limit - (across >> 15) : limit;
  const Lanes diagonal = (gx ^ gy) < (Lane)0 ? larger(LOAD(above->m, x + 1), LOAD(below->m, x - 1))
                                             : larger(LOAD(above->m, x - 1), LOAD(below->m, x + 1));
  const Lanes not_horizontal =
      down > limit + across + across ? larger(LOAD(above->m, x), LOAD(below->m, x) - (Lane)1) : diagonal;
  return down > shallow ? not_horizontal : larger(LOAD(here->m, x - 1), LOAD(here->m, x + 1) - (Lane)1);
}

INLINE ushort bits_of(Lanes mask) {
  const ushort16 places = (ushort16)(1) << CONVERT(ushort16, LANE_NUMBERS);
  const ulong4 fours = as_ulong4(CONVERT(ushort16, mask) & places);
  return ((fours.x | fours.y | fours.z | fours.w) * 0x0001000100010001ul) >> 48;
}

// `second` is gy where the caller supplies the gradients. The planes' strides count 32-bit words.
kernel void front_end(global const Sample* in, Layout from_batch, global const Sample* second, Layout other_batch,
                      Strips pieces, uint low, uint high, global ushort* candidates, global ushort* strong, uint stride,
                      uint frame_stride) {
  const Pixel corner = corner_of(pieces, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), other = frame_of(other_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  candidates += (size_t)corner.frame * frame_stride * 2, strong += (size_t)corner.frame * frame_stride * 2;
  const int cols = min(PIECE_COLS, from.cols - corner.x);
  const Lanes low_lanes = (Lane)(min(low, (uint)LARGEST) + ZERO);
  const Lanes high_lanes = (Lane)(min(high, (uint)LARGEST) + ZERO);

  Row rows[3];
  for (int y = corner.y - 2; y < min(corner.y + pieces.rows, from.rows); ++y) {
    find_row(in, from, second, other, y + 1, corner.x, cols, &rows[(y + 4) % 3]);
    if (y < corner.y) continue;
    const Row* here = &rows[y % 3];
    const uint first = y * 2 * stride + corner.x / 16;
    for (int x = 0; x < cols; x += 16) {
      const Lanes m = LOAD(here->m, x);
      const Lanes is_candidate = m > larger(rival(&rows[(y + 2) % 3], here, &rows[(y + 1) % 3], x), low_lanes);
      candidates[first + x / 16] = bits_of(is_candidate);
      strong[first + x / 16] = bits_of(is_candidate & (m > high_lanes));
    }
  }
}
