// The launch of common/core/groups/ranked_tile.h, which has the method. If the room IS_ON_CHIP, there is a group for
// each tile. Otherwise a few groups take them in turn, with a room each in `rooms`.

#include "opencl/runtime/groups.cl"

#define HAS_BIT_MATRICES (HAS_PTX && GROUP >= 32)
#if IS_ON_CHIP
#define ROOM local
#else
#define ROOM global
#endif

typedef struct {
  global const Sample* in;
  global Sample* out;  // from the tile's first square on
  Layout from;
  uint out_stride;
  int top, left;  // of the tile's input
  int rows, cols;
} Tile;

INLINE Sample pixel_at(const Tile* tile, int y, int x) {
  return tile->in[nearest(tile->from, tile->top + y, tile->left + x)];
}
INLINE uint key_at(const Tile* tile, int y, int x) { return key_of(pixel_at(tile, y, x)); }
INLINE void copy_pixel(const Tile* tile, int from_y, int from_x, int y, int x) {
  tile->out[(ulong)(uint)y * tile->out_stride + (uint)x] = pixel_at(tile, from_y, from_x);
}

#include "core/groups/ranked_tile.h"

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void median(global const Sample* in, Layout from_batch,
                                                                      global Sample* out, Layout to_batch, Strips tiles,
                                                                      int aperture, ROOM uint4* rooms) {
  ROOM uint* room = (ROOM uint*)rooms + (IS_ON_CHIP ? 0 : get_group_id(0) * ROOM_WORDS);
  for (uint index = get_group_id(0); index < tiles.count; index += get_num_groups(0)) {
    const Pixel corner = corner_of(tiles, index);
    const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
    const Tile tile = {in,
                       out + at(to, corner.y, corner.x),
                       from,
                       to.stride,
                       corner.y - aperture / 2,
                       corner.x - aperture / 2,
                       min(tiles.rows, to.rows - corner.y),
                       min(tiles.cols, to.cols - corner.x)};
    filter_tile(&tile, room, aperture);
    if (IS_ON_CHIP) break;
  }
}
