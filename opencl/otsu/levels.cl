// The launches of core/groups/otsu_search.h, which both variants use.

#include "core/shared/otsu_split.h"
#include "opencl/runtime/groups.cl"

// This needs those before it.
#include "core/groups/otsu_search.h"

#define SEARCH_OF(frame) search_of(counts + frame_of(batch, frame).offset, 1 << 8 * SAMPLE_BYTES, PARTS, splits, frame)

kernel void sum_parts(global const uint* counts, Layout batch, global Split* splits) {
  local ulong room[SUM_ROOM];
  const Search search = SEARCH_OF(own_frame_index());
  sum_part(&search, get_group_id(0), room);
}

kernel void search_parts(global const uint* counts, Layout batch, global Split* splits) {
  local ulong room[SUM_ROOM];
  local Split rivals[GROUP];
  const Search search = SEARCH_OF(own_frame_index());
  search_part(&search, get_group_id(0), room, rivals);
}

kernel void choose_levels(global const uint* counts, Layout batch, global Split* splits, global Sample* levels,
                          Layout to) {
  local Split rivals[GROUP];
  const Search search = SEARCH_OF(own_frame_index());
  const uint level = best_level(&search, rivals);
  if (own_index() == 0) levels[own_frame(to).offset] = level;
}
