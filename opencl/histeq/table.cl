#define LEVELS 256

kernel void clear_counts(global uint* counts, Layout row) { counts[at(row, 0, get_global_id(0))] = 0; }

// One group, with a work-item for each level. It leaves the counts cleared for the next run.
kernel void build_table(global uint* counts, uint pixels, global uchar* table) {
  local uint own[LEVELS];
  local uint sixteens[LEVELS / 16];
  local uint lowest;
  const uint level = get_local_id(0);
  const uint count = counts[level];
  counts[level] = 0;
  own[level] = count;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint up_to = 0;
#pragma unroll
  for (uint i = 0; i < 16; ++i) up_to += i <= level % 16 ? own[level / 16 * 16 + i] : 0;
  if (level % 16 == 15) sixteens[level / 16] = up_to;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < LEVELS / 16; ++i) up_to += i < level / 16 ? sixteens[i] : 0;
  if (count != 0 && up_to == count) lowest = count;
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong rest = pixels - lowest;
  table[level] = rest == 0 || up_to == 0 ? level : (255 * (ulong)(up_to - lowest) + rest / 2) / rest;
}
