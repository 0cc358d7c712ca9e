// The launch of core/groups/word_counts.h. Other kernels in its program would hold its groups to their own size.

#include "core/shared/runs.h"
#include "opencl/runtime/groups.cl"

// This needs those before it.
#include "core/groups/word_counts.h"

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void count_pieces(global const ushort* in, Layout from,
                                                                            global uint* counts, Layout to, Runs runs,
                                                                            uint window, local uint* bins) {
  const WordPiece piece =
      word_piece(in + own_frame(from).offset, from.stride, runs, get_group_id(0), get_num_groups(0));
  count_words(&piece, bins, window, counts + own_frame(to).offset);
}
