// For larger radii and small images on a GPU. A group loads a tile into local memory, and a work-item owns OWN_ROWS
// pixels of a column. Bound by the exponentials.

#define STRIDE (TILE_COLS + 2 * RADIUS)
#define HEIGHT (TILE_ROWS * OWN_ROWS + 2 * RADIUS)

kernel void bilateral(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips tiles,
                      Falloff falloff) {
  local float tile[HEIGHT * STRIDE];
  const Pixel corner = corner_of(tiles, get_group_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  FOR_OWN(i, HEIGHT * STRIDE) {
    tile[i] = in[nearest(from, corner.y - RADIUS + i / STRIDE, corner.x - RADIUS + i % STRIDE)] * falloff.scale;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int y = get_local_id(0) / TILE_COLS * OWN_ROWS;
  const int x = get_local_id(0) % TILE_COLS;
  if (!contains(to, corner.y + y, corner.x + x)) return;

  local const float* own = tile + (RADIUS + y) * STRIDE + RADIUS + x;
  float centres[OWN_ROWS];
  float weights[OWN_ROWS];
  float pulls[OWN_ROWS];
#pragma unroll
  for (int i = 0; i < OWN_ROWS; ++i) centres[i] = own[i * STRIDE], weights[i] = pulls[i] = 0;
#pragma unroll 1
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    const int reach = disc_reach(dy);
    float column = -reach;
    for (int dx = -reach; dx <= reach; ++dx, column += 1) {
      const float spatial = (column * column + dy * dy) * falloff.spatial;
#pragma unroll
      for (int i = 0; i < OWN_ROWS; ++i) {
        const float difference = own[(dy + i) * STRIDE + dx] - centres[i];
        const float weight = weight_of(difference, spatial);
        weights[i] += weight;
        pulls[i] += weight * difference;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < OWN_ROWS; ++i) {
    const float mean = mean_of(centres[i], pulls[i], weights[i], falloff);
    if (corner.y + y + i < to.rows) out[at(to, corner.y + y + i, corner.x + x)] = mean + (IS_FLOAT ? 0 : 0.5f);
  }
}
