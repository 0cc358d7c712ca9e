// SRAD on a tile that stays on the chip for all its iterations. Local memory has two copies, which take turns. Each
// lies in a ring of its neighbours' pixels: one line to the north and west, and two to the south and east. A thread
// rolls down a strip, and sums the next iteration's statistics as it writes. Bound by arithmetic.
//
// A backend provides srad_fluxes.h.

// NOLINTBEGIN(modernize-*, readability-non-const-parameter): it is OpenCL C too

typedef struct {
  ON_CHIP float* corner;  ///< of the latest values
  int to_other;           ///< from there to the other copy
  int pitch;
  int top;         ///< in the frame
  int rows, cols;  ///< as far as the frame reaches
  int y, x;        ///< this thread's strip, in the tile
  int own_rows;    ///< 0 if the thread has no strip
} SradTile;

/// `room` is aligned to 16 bytes.
GROUP_FUNCTION SradTile open_tile(SradTiles tiles, int index, ON_CHIP float* room) {
  const int rows = tiles.strips_down * tiles.strip_rows;
  SradTile tile;
  tile.pitch = (tiles.strips_across + 1) * SRAD_STRIP_COLS;
  tile.corner = room + SRAD_STRIP_COLS + tile.pitch;
  tile.to_other = (rows + 3) * tile.pitch;
  tile.top = index * rows;
  tile.rows = min(rows, tiles.rows - tile.top);
  tile.cols = tiles.cols;
  tile.y = SHARED_CAST(int, own_index()) / tiles.strips_across * tiles.strip_rows;
  tile.x = SHARED_CAST(int, own_index()) % tiles.strips_across * SRAD_STRIP_COLS;
  tile.own_rows = tile.y < tile.rows ? min(tiles.strip_rows, tile.rows - tile.y) : 0;
  return tile;
}

GROUP_FUNCTION ON_CHIP float* cell_in(SradTile tile, int y, int x) { return tile.corner + (y * tile.pitch + x); }

#define FOR_STRIP_ROWS(tile) SHARED_UNROLL_BY(2) for (int row = 0; row < (tile).own_rows; ++row)
#define FOR_STRIP_COLS SHARED_UNROLL for (int col = 0; col < SRAD_STRIP_COLS; ++col)

GROUP_FUNCTION void put_row(ON_CHIP float* first, const float* values) {
  const float4 four = {values[0], values[1], values[2], values[3]};
  *ON_CHIP_AS(float4, first) = four;
}

GROUP_FUNCTION void get_row(ON_CHIP float* first, float* values) {
  const float4 four = *ON_CHIP_AS(float4, first);
  const float2 east = *ON_CHIP_AS(float2, first + SRAD_STRIP_COLS);
  values[0] = first[-1];
  values[1] = four.x, values[2] = four.y, values[3] = four.z, values[4] = four.w;
  values[5] = east.x, values[6] = east.y;
}

// `stride` is in floats.
GROUP_FUNCTION void load_strip(SradTile tile, GLOBAL const float* frame, unsigned long stride) {
  frame += (tile.top + tile.y) * stride + tile.x;
  FOR_STRIP_ROWS(tile) {
    float values[SRAD_STRIP_COLS];
    FOR_STRIP_COLS values[col] = tile.x + col < tile.cols ? frame[row * stride + col] : 0;
    put_row(cell_in(tile, tile.y + row, tile.x), values);
  }
}

GROUP_FUNCTION void store_strip(SradTile tile, GLOBAL float* frame, unsigned long stride) {
  frame += (tile.top + tile.y) * stride + tile.x;
  FOR_STRIP_ROWS(tile) {
    const float4 four = *ON_CHIP_AS(float4, cell_in(tile, tile.y + row, tile.x));
    const float values[SRAD_STRIP_COLS] = {four.x, four.y, four.z, four.w};
    FOR_STRIP_COLS {
      if (tile.x + col < tile.cols) frame[row * stride + col] = values[col];
    }
  }
}

/// Takes the strip through an iteration into the other copy, or only copies it. It returns the sum over the region of
/// the new values' offsets from the mean, and of their squares. The ring is then missing.
GROUP_FUNCTION float2 advance_strip(SradTiles tiles, SradTile* tile, Diffusion diffusion, bool diffuses) {
  ON_CHIP float* first = cell_in(*tile, tile->y, tile->x);
  const int to_other = tile->to_other;
  tile->corner += to_other, tile->to_other = -to_other;
  float2 sums = {0, 0};
  if (tile->own_rows == 0) return sums;

  float above[SRAD_ROW];
  float here[SRAD_ROW];
  float below[SRAD_ROW];
  float north[SRAD_STRIP_COLS];
  float sideways[SRAD_STRIP_COLS];
  get_row(first - tile->pitch, above), get_row(first, here), get_row(first + tile->pitch, below);
  if (diffuses) find_fluxes(above, here, below, diffusion, north, sideways);
  // Column by column, so that a pixel needs no test of its own.
  float offsets[SRAD_STRIP_COLS] = {0};
  float squares[SRAD_STRIP_COLS] = {0};
  const int rows_to_region = tiles.top - tile->top - tile->y;
  FOR_STRIP_ROWS(*tile) {
    float values[SRAD_STRIP_COLS];
    SHARED_UNROLL
    for (int i = 0; i < SRAD_ROW; ++i) above[i] = here[i], here[i] = below[i];
    get_row(first + 2 * tile->pitch, below);
    if (diffuses) {
      FOR_STRIP_COLS values[col] = north[col] + sideways[col];
      find_fluxes(above, here, below, diffusion, north, sideways);
    }
    FOR_STRIP_COLS values[col] =
        diffuses ? above[col + 1] + diffusion.step * (values[col] - north[col]) : above[col + 1];
    put_row(first + to_other, values);
    first += tile->pitch;
    if (SHARED_CAST(unsigned, row - rows_to_region) > SHARED_CAST(unsigned, tiles.bottom - tiles.top)) continue;
    FOR_STRIP_COLS {
      const float offset = values[col] - diffusion.mean;
      offsets[col] += offset, squares[col] += offset * offset;
    }
  }
  FOR_STRIP_COLS {
    const int x = tile->x + col;
    if (x >= tiles.left && x <= tiles.right) sums.x += offsets[col], sums.y += squares[col];
  }
  return sums;
}

/// The ring, where it lies beyond the frame. Nothing flows across the border, so the outer lines do not matter there.
GROUP_FUNCTION void replicate_border(SradTiles tiles, SradTile tile, int threads) {
  for (int x = SHARED_CAST(int, own_index()); x < tile.cols; x += threads) {
    if (tile.top == 0) *cell_in(tile, -1, x) = *cell_in(tile, 0, x);
    if (tile.top + tile.rows == tiles.rows) *cell_in(tile, tile.rows, x) = *cell_in(tile, tile.rows - 1, x);
  }
  for (int y = SHARED_CAST(int, own_index()); y < tile.rows; y += threads)
    *cell_in(tile, y, -1) = *cell_in(tile, y, 0), *cell_in(tile, y, tile.cols) = *cell_in(tile, y, tile.cols - 1);
}

// NOLINTEND(modernize-*, readability-non-const-parameter)
