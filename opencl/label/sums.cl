// Both variants number the roots by running sums: first inside each segment of a frame, and then over the segments.

// A few work-items each sum a part of the group.
#define PARTS (GROUP < 16 ? GROUP : 16)
#define PART (GROUP / PARTS)
#define SUM_WORDS (GROUP + PARTS)

// The sum of `own` over the group's earlier work-items. All must call it, and only once.
INLINE uint sum_before(uint own, local uint* sums) {
  const uint item = get_local_id(0);
  sums[item + item / PART] = own;  // a gap after each part keeps the parts in different banks, and takes its total
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < PARTS) {
    local uint* part = sums + item * (PART + 1);
    uint sum = 0;
    for (int i = 0; i < PART; ++i) {
      const uint value = part[i];
      part[i] = sum;
      sum += value;
    }
    part[PART] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = sums[item + item / PART];
  for (uint part = 0; part < item / PART; ++part) sum += sums[part * (PART + 1) + PART];
  return sum;
}

// Replaces each segment's total with the sum of the earlier ones. A group takes a frame.
kernel void sum_segments(global uint* totals, uint segments) {
  local uint sums[SUM_WORDS];
  totals += get_group_id(0) * segments;
  const uint each = (segments + GROUP - 1) / GROUP;
  const uint begin = get_local_id(0) * each;
  const uint end = min(begin + each, segments);
  uint own = 0;
  for (uint i = begin; i < end; ++i) own += totals[i];
  uint sum = sum_before(own, sums);
  for (uint i = begin; i < end; ++i) {
    const uint total = totals[i];
    totals[i] = sum;
    sum += total;
  }
}
