// Both variants number the roots by running sums: first inside each segment of a frame, and then over the segments.

#define Sum uint
#include "opencl/runtime/groups.cl"

// Replaces each segment's total with the sum of the earlier ones. A group takes a frame, and its sum goes to
// `counts` unless that is null.
kernel void sum_segments(global uint* totals, uint segments, global uint* counts, Layout batch) {
  local uint sums[SUM_ROOM];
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
  if (counts != 0 && get_local_id(0) == GROUP - 1) counts[frame_of(batch, get_group_id(0)).offset] = sum;
}
