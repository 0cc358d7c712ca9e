// A small group does all the work on a small frame, with one set of bins. It follows gpu.cl.

#include "opencl/runtime/groups.cl"
// It needs the group's functions.
#include "core/groups/small_table.h"

INLINE void count_small_frame(global const uchar* in, Layout from, Runs runs, local uint* counts) {
  FOR_OWN_OF(level, LEVELS) counts[level] = 0;
  wait_for_group();
  for (uint round = 0; round * ROUND < runs.chunks; ++round) count_round(in, from, runs, round, false, counts);
  wait_for_group();
}

kernel void count_small(global const uchar* in, Layout from_batch, Runs runs, global uint* out, Layout to_batch) {
  local uint counts[LEVELS];
  count_small_frame(in, own_frame(from_batch), runs, counts);
  FOR_OWN_OF(level, LEVELS) out[own_frame(to_batch).offset + level] = counts[level];
}

kernel void equalize_small(global const uchar* in, Layout from_batch, Runs to_count, global uchar* out, Layout to_batch,
                           Runs to_map) {
  local uint counts[LEVELS + 1];
  local uchar table[LEVELS];
  local ulong sum_room[SUM_ROOM];
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  count_small_frame(in, from, to_count, counts);
  build_small_table(counts, from.rows * from.cols, table, sum_room);
  wait_for_group();
  for (uint round = 0; round * ROUND < to_map.chunks; ++round) {
    Chunk chunks[IN_FLIGHT];
    uint words[IN_FLIGHT * 4];
    load_to_map(in, from, to, to_map, round, chunks, words);
    store_mapped(table, chunks, words, out, to);
  }
}
