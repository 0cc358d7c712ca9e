// A group counts its rows in local memory, then adds to its frame's total.
kernel void count_levels(global const uchar* in, Layout from_batch, global uint* counts, Layout to_batch) {
  local uint own[LEVELS];
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  FOR_OWN_OF(level, LEVELS) own[level] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_group_id(0); y < from.rows; y += get_num_groups(0)) {
    FOR_OWN(x, from.cols) atomic_inc(&own[in[at(from, y, x)]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_OWN_OF(level, LEVELS) atomic_add(&counts[at(to, 0, level)], own[level]);
}

kernel void map_levels(global const uchar* in, Layout from_batch, global const uchar* tables, global uchar* out,
                       Layout to_batch) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) out[at(to, y, x)] = tables[own_frame_index() * LEVELS + in[at(from, y, x)]];
}
