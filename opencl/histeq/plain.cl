// A group has one work-item for each level. It counts its rows in local memory, then adds to the total.
kernel void count_levels(global const uchar* in, Layout from, global uint* counts, Layout to) {
  local uint own[LEVELS];
  const int item = get_local_id(0);
  own[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_group_id(0); y < from.rows; y += get_num_groups(0)) {
    for (int x = item; x < from.cols; x += LEVELS) atomic_inc(&own[in[at(from, y, x)]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[at(to, 0, item)], own[item]);
}

kernel void map_levels(global const uchar* in, Layout from, global const uchar* table, global uchar* out, Layout to) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) out[at(to, y, x)] = table[in[at(from, y, x)]];
}
