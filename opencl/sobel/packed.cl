// As gpu.cl, for narrow rows in a batch without gaps.

INLINE void filter_strip(PackedTiles tiles, const PackedTile* tile) {
  const uint4 outer = outer_columns(tile->corner.x, tile->strip_bytes);
  uint rows[(TILE_STRIP_ROWS + 2) * 6];
  read_strip(tiles, tile, tile->corner.y - 1, rows);
  read_strip(tiles, tile, tile->corner.y, rows + 6);
#pragma unroll
  for (int i = 0; i < TILE_STRIP_ROWS; ++i) {
    const int y = tile->corner.y + i;
    read_strip(tiles, tile, y + 1, rows + 6 * (i + 2));
    const uint4 levels = levels_of(rows + 6 * i, rows + 6 * (i + 1), rows + 6 * (i + 2)) & ~outer;
    const uint words[PACKED_STRIP_WORDS] = {levels.x, levels.y, levels.z, levels.w};
    if (y > 0 && y < tiles.rows - 1) write_strip(tiles, tile, y, words);
  }
}

DEFINE_PACKED_KERNEL(filter_strip)
