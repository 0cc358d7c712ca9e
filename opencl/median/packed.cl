// As gpu.cl, at aperture 3, for narrow rows in a batch without gaps.

INLINE void read_lanes(PackedTiles tiles, const PackedTile* tile, int y, int count, Lanes* lanes) {
  const Window window = {.x = tile->corner.x,
                         .cols = tile->strip_bytes / SAMPLE_BYTES,
                         .left = MARGIN,
                         .body = WORDS,
                         .right = MARGIN,
                         .each = EACH};
  uint rows[STEP_ROWS * ROW_WORDS];
#pragma unroll
  for (int i = 0; i < count; ++i) read_strip(tiles, tile, y + i, rows + i * ROW_WORDS);
  replicate_borders(&window, count, rows);
  unpack_rows(rows, count, lanes);
}

INLINE void filter_strip(PackedTiles tiles, const PackedTile* tile) {
  Lanes first_pairs[2 * ROW_INPUTS];
  Lanes wires[STATE + STEP_ROWS * ROW_INPUTS];
  read_lanes(tiles, tile, tile->corner.y - 1, 2, first_pairs);
  start_walk(first_pairs, wires);
  const int bottom = min(tile->corner.y + tiles.strips.rows, tiles.rows);
#pragma unroll 1
  for (int y = tile->corner.y; y < bottom; y += STEP_ROWS) {
    read_lanes(tiles, tile, y + 1, STEP_ROWS, wires + STATE);
    Lanes medians[STEP_ROWS * COLUMNS];
    take_step(wires, medians);
#pragma unroll
    for (int i = 0; i < STEP_ROWS; ++i) {
      const uint4 row = pack_row(medians + i * COLUMNS);
      uint words[PACKED_STRIP_WORDS] = {row.x, row.y, row.z, row.w};
      clear_beyond_row(tile, words);
      if (y + i < bottom) write_strip(tiles, tile, y + i, words);
    }
  }
}

DEFINE_PACKED_KERNEL(filter_strip)
