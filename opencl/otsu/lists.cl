// For small 16-bit frames, a group each.

#include "core/shared/listed_levels.h"
#include "core/shared/otsu_split.h"
#include "opencl/runtime/groups.cl"

// These need those before them.
#include "core/groups/otsu_search.h"
// And this one the search.
#include "core/groups/otsu_list.h"

kernel void find_by_lists(global const ushort* in, Layout from, global ushort* levels, Layout to, local uint4* room) {
  local ulong sum_room[SUM_ROOM];
  const ListedFrame frame = {in + own_frame(from).offset, from.stride, from.rows, from.cols};
  const uint level = level_by_list(frame, (local uint*)room, sum_room);
  if (own_index() == 0) levels[own_frame(to).offset] = level;
}
