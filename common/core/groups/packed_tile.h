// A 3x3 filter's way to narrow rows that start anywhere. In a batch without gaps, whole rows are one range of bytes. A
// group copies such a range to the chip in aligned chunks, gathers its output there, and copies that back in the same
// way. So memory sees only whole sectors.
//
// A backend provides the copies of aligned chunks, which all the group calls. finish_copy_to_chip() ends with a
// barrier, and copy_from_chip() starts with one. The room's first eight bytes are theirs.

// NOLINTBEGIN(modernize-*, readability-non-const-parameter): it is OpenCL C too

typedef struct {
  ON_CHIP unsigned char* room;
  Pixel corner;         ///< of this thread's strip
  int input, output;    ///< where that lies in the room
  int last_row;         ///< that the strip reads
  int strip_bytes;      ///< from the corner to the row's end: 0 or less if there is no strip
  unsigned long first;  ///< of the tile's bytes in the batch
  int bytes;
} PackedTile;

GROUP_FUNCTION int past_chunk(GLOBAL const unsigned char* address) { return (int)((size_t)address % 16); }

/// A range's aligned chunks, and this thread's byte of those that are left at the two ends.
typedef struct {
  int head, middle;  ///< in bytes
  int own;           ///< past the range if it has none
} RangePieces;

GROUP_FUNCTION RangePieces pieces_of(GLOBAL const unsigned char* first, int bytes) {
  const int head = min(-past_chunk(first) & 15, bytes);
  const int middle = (bytes - head) & -16;
  const int own = (int)own_index();
  const RangePieces pieces = {head, middle, own < head ? own : own + middle};
  return pieces;
}

/// From the start of one row to the start of a later one.
GROUP_FUNCTION int bytes_between(PackedTiles tiles, Pixel first, unsigned frame, int y) {
  return ((int)(frame - first.frame) * tiles.rows + y - first.y) * tiles.row_bytes;
}

/// The group has at least 32 `threads`, and all call this. `room` is aligned to 16 bytes.
GROUP_FUNCTION PackedTile load_packed_tile(PackedTiles tiles, unsigned index, int threads,
                                           GLOBAL const unsigned char* in, GLOBAL const unsigned char* out,
                                           ON_CHIP unsigned char* room) {
  const unsigned first_strip = index * tiles.strips_in_tile;
  const Pixel first = corner_of(tiles.strips, first_strip);
  const Pixel last = corner_of(tiles.strips, min(first_strip + tiles.strips_in_tile, tiles.strips.count) - 1);
  const int bottom = min(last.y + tiles.strips.rows, tiles.rows);
  PackedTile tile;
  tile.room = room;
  tile.first = ((unsigned long)first.frame * tiles.rows + first.y) * tiles.row_bytes;
  tile.bytes = bytes_between(tiles, first, last.frame, bottom);

  const int before = first.y > 0 ? tiles.row_bytes : 0;
  const int bytes = before + tile.bytes + (bottom < tiles.rows ? tiles.row_bytes : 0);
  GLOBAL const unsigned char* from = in + (tile.first - before);
  const int input = 16 + past_chunk(from);
  const RangePieces pieces = pieces_of(from, bytes);
  start_copy_to_chip(room, room + input + pieces.head, from + pieces.head, pieces.middle);
  if (pieces.own < bytes) room[input + pieces.own] = from[pieces.own];
  const uint4 zeros = {0, 0, 0, 0};
  SHARED_UNROLL_BY(1)
  for (int at = tiles.output_at + 16 * (int)own_index(); at < tiles.room_bytes; at += 16 * threads) {
    *ON_CHIP_AS(uint4, room + at) = zeros;
  }

  // Neighbouring threads take different bands, since every eighth strip of a band starts in the same bank.
  const Quotient place = divide(own_index(), tiles.bands);
  const unsigned own = first_strip + place.remainder * tiles.strips.across.value + place.quotient;
  const bool has_strip = own_index() < tiles.strips_in_tile && own < tiles.strips.count;
  tile.corner = corner_of(tiles.strips, has_strip ? own : first_strip);
  const int left = tile.corner.x * tiles.sample_bytes;
  const int strip = bytes_between(tiles, first, tile.corner.frame, tile.corner.y) + left;
  tile.input = input + before + strip;
  tile.output = tiles.output_at + past_chunk(out + tile.first) + strip;
  tile.last_row = min(tile.corner.y + tiles.strips.rows, tiles.rows - 1);
  tile.strip_bytes = has_strip ? tiles.row_bytes - left : 0;
  finish_copy_to_chip(room);
  return tile;
}

/// The strip's words in the nearest row of the frame and the tile, with one more on either side. Outside the row they
/// are undefined.
GROUP_FUNCTION void read_strip(PackedTiles tiles, const PackedTile* tile, int y, unsigned* words) {
  const int at = tile->input + (max(min(y, tile->last_row), 0) - tile->corner.y) * tiles.row_bytes - 4;
  ON_CHIP const unsigned* around = ON_CHIP_AS(unsigned, tile->room + (at & -4));
  SHARED_UNROLL
  for (int i = 0; i < PACKED_STRIP_WORDS + 2; ++i) words[i] = skip_bytes(around[i], around[i + 1], at);
}

GROUP_FUNCTION void clear_beyond_row(const PackedTile* tile, unsigned* words) {
  SHARED_UNROLL
  for (int i = 0; i < PACKED_STRIP_WORDS; ++i) words[i] &= ~bytes_from(tile->strip_bytes - 4 * i);
}

/// Neighbouring strips share words, so each adds its bits to zeros. Its bytes beyond the row must be 0.
GROUP_FUNCTION void write_strip(PackedTiles tiles, const PackedTile* tile, int y, const unsigned* words) {
  const int at = tile->output + (y - tile->corner.y) * tiles.row_bytes;
  ON_CHIP unsigned* around = ON_CHIP_AS(unsigned, tile->room + (at & -4));
  unsigned before = 0;
  SHARED_UNROLL
  for (int i = 0; i <= PACKED_STRIP_WORDS; ++i) {
    const unsigned word = i < PACKED_STRIP_WORDS ? words[i] : 0;
    set_bits_in_group(around + i, delay_bytes(before, word, at));
    before = word;
  }
}

/// All the group calls this.
GROUP_FUNCTION void store_packed_tile(PackedTiles tiles, const PackedTile* tile, GLOBAL unsigned char* out) {
  GLOBAL unsigned char* to = out + tile->first;
  ON_CHIP unsigned char* from = tile->room + tiles.output_at + past_chunk(to);
  const RangePieces pieces = pieces_of(to, tile->bytes);
  copy_from_chip(to + pieces.head, from + pieces.head, pieces.middle);
  if (pieces.own < tile->bytes) to[pieces.own] = from[pieces.own];
}

// NOLINTEND(modernize-*, readability-non-const-parameter)
