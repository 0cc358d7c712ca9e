// A GPU's median for wide squares. A group sorts the pixels of one tile, once for all the squares in it. For a band of
// rows as tall as a square, it keeps the set of the ranks that lie there, as bits; and so for a band of columns. A
// square's ranks are the AND of two such sets, and its median is the middle one. Counting them for many squares at once
// is a product of bit matrices. Bound by integer instructions and on-chip memory.
//
// A backend provides:
//
//   SIDE, KEY_BITS     the tile's side, and a sample's bits
//   ROOM               the address space of the group's memory: see core/planning/ranked_tiles.hpp
//   HAS_BIT_MATRICES   whether there is inline PTX for Ampere
//   Tile, key_at(), copy_pixel()

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-non-const-parameter): it is OpenCL C too

enum {
  kRanks = SIDE * SIDE,
  kRankBits = SIDE == 64 ? 12 : 14,
  kItems = kRanks / GROUP,  // in each thread
  kSetWords = kRanks / 32,
  kSetPitch = kSetWords + 8,  // which spreads a matrix's rows over the banks
  kSetsWords = 64 * kSetPitch,
  // While it sorts, the room holds a word for each rank, with padding, and then these.
  kTotals = kRanks + kRanks / 32,
  kSegments = kTotals + GROUP,
  kExtremes = kSegments + GROUP / 16 + 1,
};

// A large group's threads keep their items in registers.
#define FOR_ITEMS _Pragma("unroll 32") for (int i = 0; i < kItems; ++i)

/// Lets each thread of a warp walk its own items without a bank conflict.
GROUP_FUNCTION unsigned spread(unsigned index) { return index + index / 32; }

/// Replaces each counter by the sum of those before it. A thread has a run of them, and 16 threads form a segment.
GROUP_FUNCTION void sum_counters(ROOM unsigned* room) {
  const unsigned own = own_index();
  unsigned sum = 0;
  FOR_ITEMS sum += room[spread(own * kItems + i)];
  room[kTotals + own] = sum;
  add_in_group(room + kSegments + own / 16, sum);
  wait_for_group();
  sum = 0;
#pragma unroll
  for (int i = 0; i < GROUP / 16 - 1; ++i) sum += i < own / 16 ? room[kSegments + i] : 0;
#pragma unroll
  for (int i = 0; i < 15; ++i) sum += i < own % 16 ? room[kTotals + own / 16 * 16 + i] : 0;
  FOR_ITEMS {
    const unsigned count = room[spread(own * kItems + i)];
    room[spread(own * kItems + i)] = sum;
    sum += count;
  }
  wait_for_group();
}

/// One pass of a counting sort. Each of `places` names a counter, and becomes its item's place.
GROUP_FUNCTION void count_places(ROOM unsigned* room, unsigned* places) {
  FOR_ITEMS room[spread(i * GROUP + own_index())] = 0;
  if (own_index() <= GROUP / 16) room[kSegments + own_index()] = 0;
  wait_for_group();
  FOR_ITEMS places[i] = spread(places[i]) | add_in_group(room + spread(places[i]), 1) << 16;
  wait_for_group();
  sum_counters(room);
  FOR_ITEMS places[i] = room[places[i] & 0xFFFF] + (places[i] >> 16);
  wait_for_group();
}

/// Loads the keys, less the lowest of them, and returns the highest. Real tiles seldom need all their bits sorted.
GROUP_FUNCTION unsigned load_keys(const Tile* tile, ROOM unsigned* room, unsigned* keys) {
  unsigned highest = 0;
  unsigned highest_inverse = 0;
  FOR_ITEMS {
    const int position = i * GROUP + own_index();
    keys[i] = key_at(tile, position / SIDE, position % SIDE);
    highest = max(highest, keys[i]);
    highest_inverse = max(highest_inverse, ~keys[i]);
  }
  if (KEY_BITS == 8) return 255;
  if (own_index() == 0) room[kExtremes] = room[kExtremes + 1] = 0;
  wait_for_group();
  raise_atomically(room + kExtremes, highest);
  raise_atomically(room + kExtremes + 1, highest_inverse);
  wait_for_group();
  const unsigned lowest = ~room[kExtremes + 1];
  FOR_ITEMS keys[i] -= lowest;
  return room[kExtremes] - lowest;
}

/// Where a rank's row and column are kept. A thread that reads 32 neighbouring ranks meets no other in a bank.
GROUP_FUNCTION ROOM unsigned short* position_of(ROOM unsigned* room, unsigned rank) {
  return (ROOM unsigned short*)(room + kSetsWords) + rank % 32 * kSetWords + rank / 32;
}

/// A radix sort from the lowest digit. The first pass may leave ties in any order, so its digit fills all the counters.
/// Its bits then make room for an item's position. In later passes each thread has a counter of its own for each digit,
/// which keeps the order.
GROUP_FUNCTION void sort_tile(const Tile* tile, ROOM unsigned* room) {
  unsigned items[kItems];
  unsigned places[kItems];
  const unsigned highest = load_keys(tile, room, items);
  // Few levels get several counters each, since atomics on one must take turns.
  const unsigned copies = highest < kRanks / 16 ? 16 : 1;
  FOR_ITEMS {
    places[i] = items[i] % kRanks * copies + (own_index() & (copies - 1));
    items[i] = items[i] / kRanks * kRanks + i * GROUP + own_index();
  }
  unsigned unsorted = highest >> kRankBits;
  for (unsigned shift = kRankBits;; shift += count_bits(kItems - 1), unsorted /= kItems) {
    count_places(room, places);
    if (unsorted == 0) break;
    FOR_ITEMS room[spread(places[i])] = items[i];
    wait_for_group();
    FOR_ITEMS {
      items[i] = room[spread(own_index() * kItems + i)];
      places[i] = (items[i] >> shift) % kItems * GROUP + own_index();
    }
    wait_for_group();
  }
  FOR_ITEMS *position_of(room, places[i]) = items[i] % kRanks / SIDE * 256 + items[i] % SIDE;
  wait_for_group();
}

GROUP_FUNCTION unsigned bits_below(int count) {
#if HAS_BIT_MATRICES
  unsigned bits = 0;
  asm("shf.l.clamp.b32 %0, -1, 0, %1;" : "=r"(bits) : "r"(max(count, 0)));
  return bits;
#else
  return count >= 32 ? ~0U : (1U << max(count, 0)) - 1;
#endif
}

/// Makes one word of the sets of 32 bands, from band `first` on. `shift` picks the row or the column from a position.
GROUP_FUNCTION void make_sets(ROOM unsigned* room, ROOM unsigned* sets, int word, int shift, int first, int aperture) {
  unsigned bits[32];
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const int bands_up_to_it = (*position_of(room, 32 * word + i) >> shift & 255) - first + 1;
    bits[i] = bits_below(bands_up_to_it) & ~bits_below(bands_up_to_it - aperture);
  }
  // The bands of each rank become the ranks of each band: a transposition, by swapping ever smaller blocks.
#pragma unroll
  for (int level = 0; level < 5; ++level) {
    const int apart = 16 >> level;
    const unsigned low = ~0U / ((1U << apart) + 1);
#pragma unroll
    for (int pair = 0; pair < 16; ++pair) {
      const int i = pair + pair / apart * apart;
      const unsigned upper = bits[i];
      bits[i] = (upper & low) | (bits[i + apart] << apart & ~low);
      bits[i + apart] = (upper >> apart & low) | (bits[i + apart] & ~low);
    }
  }
#pragma unroll
  for (int i = 0; i < 32; ++i) sets[i * kSetPitch + word] = bits[i];
}

GROUP_FUNCTION ROOM unsigned* set_of_rows(ROOM unsigned* room, int y) { return room + y % 32 * kSetPitch; }
GROUP_FUNCTION ROOM unsigned* set_of_cols(ROOM unsigned* room, int x) { return room + (32 + x % 32) * kSetPitch; }

/// Writes the median of one square. It is the square's rank that has `skipped` others before it, from `word` on, and it
/// lies in the next eight words.
GROUP_FUNCTION void finish_square(const Tile* tile, ROOM unsigned* room, int y, int x, int word, int skipped) {
  unsigned bits[8];
#pragma unroll
  for (int i = 0; i < 8; i += 4) {
    const uint4 rows = *(ROOM const uint4*)(set_of_rows(room, y) + word + i);
    const uint4 cols = *(ROOM const uint4*)(set_of_cols(room, x) + word + i);
    bits[i] = rows.x & cols.x, bits[i + 1] = rows.y & cols.y, bits[i + 2] = rows.z & cols.z;
    bits[i + 3] = rows.w & cols.w;
  }
  unsigned rank = 32 * word;
#pragma unroll
  for (int level = 0; level < 8; ++level) {
    const int span = 128 >> level;
    int count = span < 32 ? count_bits(bits[0] & ((1U << span % 32) - 1)) : 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) count += i < span / 32 ? count_bits(bits[i]) : 0;
    const bool is_beyond = skipped >= count;
    skipped -= is_beyond ? count : 0;
    rank += is_beyond ? span : 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) bits[i] = is_beyond ? bits[i + span / 32] >> span % 32 : bits[i];
  }
  const int position = *position_of(room, rank);
  copy_pixel(tile, position >> 8, position & 255, y, x);
}

/// Finds the medians of the 32 by 32 squares from `top` and `left`, as far as the tile has them.
GROUP_FUNCTION void search_squares(const Tile* tile, ROOM unsigned* room, int top, int left, int aperture) {
  const int before_median = aperture * aperture / 2;
#if HAS_BIT_MATRICES
  // A warp counts 256 ranks at a time in 16 by 8 squares, of which a thread has four.
  const int lane = own_index() % 32;
  for (int part = own_index() / 32; part < 8; part += GROUP / 32) {
    const int y = top + part % 2 * 16;
    const int x = left + part / 2 * 8;
    if (y >= tile->rows || x >= tile->cols) continue;
    ROOM const uint2* rows = (ROOM const uint2*)set_of_rows(room, y + lane / 4) + lane % 4;
    ROOM const uint2* cols = (ROOM const uint2*)set_of_cols(room, x + lane / 4) + lane % 4;
    int counts[4] = {0, 0, 0, 0};
    int passed[4] = {0, 0, 0, 0};  // the words before the median's eight, times 2^16, plus the square's ranks in them
#pragma unroll 15
    for (int word = 8; word < kSetWords; word += 8, rows += 4, cols += 4) {
      const uint2 upper = rows[0];
      const uint2 lower = rows[4 * kSetPitch];
      const uint2 across = cols[0];
      asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
          "{%0,%1,%2,%3};"
          : "+r"(counts[0]), "+r"(counts[1]), "+r"(counts[2]), "+r"(counts[3])
          : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(across.x), "r"(across.y));
#pragma unroll
      for (int i = 0; i < 4; ++i) passed[i] = counts[i] <= before_median ? (word << 16) + counts[i] : passed[i];
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int own_y = y + lane / 4 + i / 2 * 8;
      const int own_x = x + lane % 4 * 2 + i % 2;
      if (own_y < tile->rows && own_x < tile->cols)
        finish_square(tile, room, own_y, own_x, passed[i] >> 16, before_median - (passed[i] & 0xFFFF));
    }
  }
#else
  for (int square = (int)own_index(); square < 32 * 32; square += GROUP) {
    const int y = top + square / 32;
    const int x = left + square % 32;
    if (y >= tile->rows || x >= tile->cols) continue;
    int word = 0;
    int skipped = before_median;
    for (; word + 8 < kSetWords; word += 8) {
      int count = 0;
      for (int i = word; i < word + 8; ++i) count += count_bits(set_of_rows(room, y)[i] & set_of_cols(room, x)[i]);
      if (count > skipped) break;
      skipped -= count;
    }
    finish_square(tile, room, y, x, word, skipped);
  }
#endif
}

/// The tile has `rows` by `cols` squares. It snakes through them, so that each turn needs new sets for only one axis.
GROUP_FUNCTION void filter_tile(const Tile* tile, ROOM unsigned* room, int aperture) {
  sort_tile(tile, room);
  const int across = (tile->cols + 31) / 32;
  const int turns = (tile->rows + 31) / 32 * across;
  for (int turn = 0; turn < turns; ++turn) {
    const int top = turn / across * 32;
    const int left = (turn / across % 2 == 0 ? turn % across : across - 1 - turn % across) * 32;
    for (int job = (int)own_index(); job < (turn == 0 ? 2 : 1) * kSetWords; job += GROUP) {
      const bool is_of_rows = turn % across == 0 && job < kSetWords;
      make_sets(room, is_of_rows ? set_of_rows(room, 0) : set_of_cols(room, 0), job % kSetWords, is_of_rows ? 8 : 0,
                is_of_rows ? top : left, aperture);
    }
    wait_for_group();
    search_squares(tile, room, top, left, aperture);
    wait_for_group();
  }
}

// NOLINTEND(modernize-*, performance-enum-size, readability-non-const-parameter)
