// For larger radii and small images on a GPU. A group loads a tile into local memory, and a work-item owns OWN_ROWS
// pixels of a column. Bound by the exponentials.

#define STRIDE (TILE_COLS + 2 * RADIUS)
#define HEIGHT (TILE_ROWS * OWN_ROWS + 2 * RADIUS)

typedef struct {
  float centres[OWN_ROWS];
  float weights[OWN_ROWS];
  float pulls[OWN_ROWS];
} Sums;

// `tap` is the first pixel's.
INLINE void add_tap(Sums* sums, local const float* tap, float spatial) {
#pragma unroll
  for (int i = 0; i < OWN_ROWS; ++i) {
    const float difference = tap[i * STRIDE] - sums->centres[i];
    const float weight = weight_of(difference, spatial);
    sums->weights[i] += weight;
    sums->pulls[i] += weight * difference;
  }
}

kernel void bilateral(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips tiles,
                      Falloff falloff) {
  local float tile[HEIGHT * STRIDE];
  const Pixel corner = corner_of(tiles, get_group_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  // With no branch before them, several loads wait for memory together.
#pragma unroll 4
  for (int first = 0; first < HEIGHT * STRIDE; first += GROUP) {
    const int i = min(first + (int)get_local_id(0), HEIGHT * STRIDE - 1);
    const float scaled =
        in[nearest(from, corner.y - RADIUS + i / STRIDE, corner.x - RADIUS + i % STRIDE)] * falloff.scale;
    if (first + get_local_id(0) < HEIGHT * STRIDE) tile[i] = BOUNDED(scaled);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int y = get_local_id(0) / TILE_COLS * OWN_ROWS;
  const int x = get_local_id(0) % TILE_COLS;
  if (!contains(to, corner.y + y, corner.x + x)) return;

  local const float* own = tile + (RADIUS + y) * STRIDE + RADIUS + x;
  Sums sums;
#pragma unroll
  for (int i = 0; i < OWN_ROWS; ++i) sums.centres[i] = own[i * STRIDE], sums.weights[i] = sums.pulls[i] = 0;
#if HAS_SMALL_DISC
#pragma unroll
  for (int i = 0; i < (2 * RADIUS + 1) * (2 * RADIUS + 1); ++i) {
    const int dy = i / (2 * RADIUS + 1) - RADIUS, dx = i % (2 * RADIUS + 1) - RADIUS;
    if (is_in_disc(dy, dx)) add_tap(&sums, own + dy * STRIDE + dx, (dy * dy + dx * dx) * falloff.spatial);
  }
#else
#pragma unroll 1
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    const int reach = disc_reach(RADIUS, dy);
    float column = -reach;
    for (int dx = -reach; dx <= reach; ++dx, column += 1)
      add_tap(&sums, own + dy * STRIDE + dx, (column * column + dy * dy) * falloff.spatial);
  }
#endif
#pragma unroll
  for (int i = 0; i < OWN_ROWS; ++i) {
    const float pixel = in[nearest(from, corner.y + y + i, corner.x + x)];
    const float mean = mean_of(pixel, sums.centres[i], sums.pulls[i], sums.weights[i], falloff);
    if (corner.y + y + i < to.rows) out[at(to, corner.y + y + i, corner.x + x)] = mean + (SAMPLE_IS_F32 ? 0 : 0.5f);
  }
}
