// A group holds a small frame for all its iterations, as one tile.

#include "opencl/srad/fluxes.cl"
// It needs the fluxes.
#include "core/groups/srad_tile.h"

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void iterate_on_chip(global float* j, Layout batch,
                                                                               SradTiles tiles, local float4* room) {
  local float2 shared[GROUP];
  const Layout image = own_frame(batch);
  SradTile tile = open_tile(tiles, 0, (local float*)room);
  load_strip(tile, j + image.offset, image.stride);
  Diffusion diffusion = {j[at(image, tiles.top, tiles.left)], 0, 0, 0};
  // The first turn finds the mean, and the second the variance about it.
  for (int iteration = -2; iteration < tiles.iterations; ++iteration) {
    wait_for_group();
    const float2 own =
        iteration < 0 ? advance_strip(tiles, &tile, diffusion, false) : advance_strip(tiles, &tile, diffusion, true);
    diffusion = diffusion_from(sum_group(own, shared), tiles.pixels, diffusion.mean, tiles.lambda);
    replicate_border(tiles, tile, GROUP);
  }
  store_strip(tile, j + image.offset, image.stride);
}
