// A work-item converts a tile to floats, and then takes a vector of pixels at a time through the whole disc.

#define STRIDE (STRIP_COLS + 32)

INLINE float16 levels_at(global const Sample* row, int x, int cols) {
  return CONVERT(float16, LOAD_REPLICATED(Sample, row, x, cols));
}

kernel void bilateral(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips strips,
                      Falloff falloff) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(from, corner.y, corner.x)) return;
  const int rows = min(STRIP_ROWS, from.rows - corner.y);
  const int cols = min(STRIP_COLS, from.cols - corner.x);
  float tile[(STRIP_ROWS + 2 * RADIUS) * STRIDE];
  for (int y = 0; y < rows + 2 * RADIUS; ++y) {
    global const Sample* row = in + nearest_row(from, corner.y - RADIUS + y);
    for (int x = 0; x < cols + 32; x += 16) {
      const float16 scaled = levels_at(row, corner.x - 16 + x, from.cols) * falloff.scale;
      store16(BOUNDED(scaled), tile + y * STRIDE + x);
    }
  }
  int reaches[2 * RADIUS + 1];
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) reaches[RADIUS + dy] = disc_reach(RADIUS, dy);

  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < cols; x += 16) {
      const float* own = tile + (RADIUS + y) * STRIDE + 16 + x;
      const float16 centre = load16(own);
      float16 weights = 0;
      float16 pull = 0;
      for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        for (int dx = -reaches[RADIUS + dy]; dx <= reaches[RADIUS + dy]; ++dx) {
          const float16 difference = load16(own + dy * STRIDE + dx) - centre;
          const float16 weight = power_of_two(falloff.spatial * (dy * dy + dx * dx) - difference * difference);
          weights += weight;
          pull += weight * difference;
        }
      }
      const float16 pixels = levels_at(in + nearest_row(from, corner.y + y), corner.x + x, from.cols);
      const float16 mean = pixels + pull / weights * falloff.unscale + (SAMPLE_IS_F32 ? 0 : 0.5f);
      STORE_FIRST(Sample, CONVERT(GLUE(Sample, 16), mean), out + at(to, corner.y + y, corner.x + x), cols - x);
    }
  }
}
