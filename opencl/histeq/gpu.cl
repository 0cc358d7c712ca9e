// A work-item takes strips of 16 by 4 pixels, in 16-byte loads. Counting gives each of 32 neighbouring work-items its
// own copy of the bins in its own bank, so that no image, not even a constant one, makes the atomics collide. Mapping
// runs backwards, to start on what the cache still holds. Both are bound by memory.

#define STRIP_ROWS 4
#define BANKS 32

INLINE void count_levels(global const uchar* in, Layout from, global uint* counts, Layout to, Strips strips,
                         local uint* bins, bool aligned) {
  const uint item = get_local_id(0);
  for (uint i = item; i < LEVELS * BANKS; i += get_local_size(0)) bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  local uint* own = bins + item % BANKS;
  for (uint strip = get_global_id(0); strip < strips.count; strip += get_global_size(0)) {
    const int2 corner = corner_of(strips, strip);
    if (corner.x + 16 <= from.cols && corner.y + STRIP_ROWS <= from.rows) {
      const Window window = window_at(in, from, corner.x, 0, 4, 0, 4, aligned);
      uint words[STRIP_ROWS * 4];
#pragma unroll
      for (int i = 0; i < STRIP_ROWS; ++i) load_window(window, corner.y + i, words + 4 * i);
#pragma unroll
      for (int i = 0; i < STRIP_ROWS * 16; ++i) atomic_add(own + byte_of(words[i / 4], i % 4) * BANKS, 1);
    } else {
      for (int x = corner.x; x < min(corner.x + 16, from.cols); ++x) {
        for (int y = corner.y; y < min(corner.y + STRIP_ROWS, from.rows); ++y)
          atomic_add(own + in[at(from, y, x)] * BANKS, 1);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item >= LEVELS) return;
  uint total = 0;
#pragma unroll
  for (uint i = 0; i < BANKS; ++i) total += bins[item * BANKS + (i ^ item % BANKS)];
  if (total != 0) atomic_add(&counts[at(to, 0, item)], total);
}

kernel void count_levels_aligned(global const uchar* in, Layout from, global uint* counts, Layout to, Strips strips) {
  local uint bins[LEVELS * BANKS];
  count_levels(in, from, counts, to, strips, bins, true);
}

kernel void count_levels_anywhere(global const uchar* in, Layout from, global uint* counts, Layout to, Strips strips) {
  local uint bins[LEVELS * BANKS];
  count_levels(in, from, counts, to, strips, bins, false);
}

INLINE uint look_up(local const uchar* table, uint word) {
  return pack_bytes(table[byte_of(word, 0)], table[byte_of(word, 1)], table[byte_of(word, 2)], table[byte_of(word, 3)],
                    0);
}

// A group has one work-item for each level.
INLINE void map_levels(global const uchar* in, Layout from, global const uchar* table, global uchar* out, Layout to,
                       Strips strips, local uchar* own_table, bool aligned) {
  const uint item = get_local_id(0);
  const int2 corner = corner_of(strips, (get_num_groups(0) - 1 - get_group_id(0)) * LEVELS + item);
  const Window window = window_at(in, from, corner.x < from.cols ? corner.x : 0, 0, 4, 0, 4, aligned);
  uint words[STRIP_ROWS][4];
#pragma unroll
  for (int i = 0; i < STRIP_ROWS; ++i) load_window(window, corner.y + i, words[i]);
  own_table[item] = table[item];
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int i = 0; i < STRIP_ROWS; ++i) {
    const uint4 mapped = (uint4)(look_up(own_table, words[i][0]), look_up(own_table, words[i][1]),
                                 look_up(own_table, words[i][2]), look_up(own_table, words[i][3]));
    if (contains(to, corner.y + i, corner.x)) store_words(out, to, corner.y + i, corner.x, mapped, 4, 4);
  }
}

kernel void map_levels_aligned(global const uchar* in, Layout from, global const uchar* table, global uchar* out,
                               Layout to, Strips strips) {
  local uchar own_table[LEVELS];
  map_levels(in, from, table, out, to, strips, own_table, true);
}

kernel void map_levels_anywhere(global const uchar* in, Layout from, global const uchar* table, global uchar* out,
                                Layout to, Strips strips) {
  local uchar own_table[LEVELS];
  map_levels(in, from, table, out, to, strips, own_table, false);
}
