// What both variants share: the index's own launches.

#include "amasia/object.h"
#include "core/shared/label_tree.h"
#include "core/shared/table_header.h"
#include "opencl/runtime/groups.cl"

// These need those before them.
#include "core/groups/label_index.h"
#include "core/groups/object_sums.h"

// Every kernel starts with one of these lists of parameters.
#define INDEX_PARAMETERS LabelTree tree, global uint *bits, global uint *ranks, global ulong *first_rows
#define TABLE_PARAMETERS INDEX_PARAMETERS, global TableHeader *header, ulong capacity, uint first_frame
#define GIVEN_INDEX {tree, bits, ranks, first_rows}
#define GIVEN_TABLE {GIVEN_INDEX, (global Object*)(header + 1), capacity, first_frame}

kernel void rank_frames(INDEX_PARAMETERS, uint level) {
  local ulong room[SUM_ROOM];
  const LabelIndex index = GIVEN_INDEX;
  rank_bits(&index, get_group_id(0), level, room);
}

kernel void place_all(TABLE_PARAMETERS) {
  local ulong room[SUM_ROOM];
  const LabelIndex index = GIVEN_INDEX;
  place_frames(&index, header, first_frame > 0, room);
}

kernel void clear_all(TABLE_PARAMETERS) {
  const ObjectTable table = GIVEN_TABLE;
  clear_rows(&table, get_global_id(0), get_global_size(0));
}
