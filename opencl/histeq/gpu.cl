// Both passes take rounds of 16-byte chunks (see chunks.cl). Counting gives each of 32 neighbouring work-items its own
// copy of the bins in its own bank, so that no image, not even a constant one, makes the atomics collide. Mapping runs
// backwards, to start on what the cache still holds. Both are bound by memory.

#ifndef BANKS
#define BANKS ((GROUP + 7) / 8)  // so that a smaller group needs less local memory
#endif

INLINE void count_round(global const uchar* in, Layout from, Runs runs, uint round, bool is_inner, local uint* own) {
  Chunk chunks[IN_FLIGHT];
  uint words[IN_FLIGHT * 4];
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) find_chunk(&chunks[i], runs, round, is_inner, i, from);
  load_round(in, from, chunks, 4, words);
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) {
    if (chunks[i].room <= 0) continue;
    if (!is_whole(&chunks[i])) {
      // What lies outside the run is counted as level 0, and taken off again.
#pragma unroll
      for (int j = 0; j < 4; ++j)
        words[4 * i + j] &= bytes_from(chunks[i].begin - 4 * j) & ~bytes_from(chunks[i].room - 4 * j);
      atomic_sub(own, 16 - (min(chunks[i].room, 16) - chunks[i].begin));
    }
#pragma unroll
    for (int j = 0; j < 16; ++j) atomic_add(own + byte_of(words[4 * i + j / 4], j % 4) * BANKS, 1);
  }
}

kernel void count_levels(global const uchar* in, Layout from_batch, global uint* counts, Layout to_batch, Runs runs) {
  local uint bins[LEVELS * BANKS];
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  FOR_OWN(i, LEVELS * BANKS) bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint bank = get_local_id(0) % BANKS;
  for (uint round = get_group_id(0); round * ROUND < runs.chunks; round += get_num_groups(0)) {
    if (is_inner_round(runs, round)) {
      count_round(in, from, runs, round, true, bins + bank);
    } else {
      count_round(in, from, runs, round, false, bins + bank);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_OWN(level, LEVELS) {
    uint total = 0;
#pragma unroll
    for (uint i = 0; i < BANKS; ++i) total += bins[level * BANKS + (i ^ bank)];
    if (total != 0) atomic_add(&counts[at(to, 0, level)], total);
  }
}

INLINE uint look_up(local const uchar* table, uint word) {
  return pack_bytes(table[byte_of(word, 0)], table[byte_of(word, 1)], table[byte_of(word, 2)], table[byte_of(word, 3)],
                    0);
}

INLINE void load_to_map(global const uchar* in, Layout from, Layout to, Runs runs, uint round, Chunk* chunks,
                        uint* words) {
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) find_chunk(&chunks[i], runs, round, is_inner_round(runs, round), i, to);
  load_round(in, from, chunks, 4, words);
}

INLINE void store_mapped(local const uchar* table, const Chunk* chunks, uint* words, global uchar* out, Layout to) {
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) {
#pragma unroll
    for (int j = 0; j < 4; ++j) words[4 * i + j] = look_up(table, words[4 * i + j]);
    store_chunk(out, to, &chunks[i], 4, words + 4 * i);
  }
}

kernel void map_levels(global const uchar* in, Layout from_batch, global const uint* tables, global uchar* out,
                       Layout to_batch, Runs runs) {
  local uint table[LEVELS / 4];
  const uint frame = get_global_size(2) - 1 - own_frame_index();
  const uint round = get_num_groups(0) - 1 - get_group_id(0);
  const Layout from = frame_of(from_batch, frame), to = frame_of(to_batch, frame);
  Chunk chunks[IN_FLIGHT];
  uint words[IN_FLIGHT * 4];
  load_to_map(in, from, to, runs, round, chunks, words);
  FOR_OWN(i, LEVELS / 4) table[i] = tables[frame * (LEVELS / 4) + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  store_mapped((local const uchar*)table, chunks, words, out, to);
}
