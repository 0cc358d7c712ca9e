// A group for each frame, in both kernels.

#include "core/shared/equalized.h"

#define LEVELS 256

// As FOR_OWN, with a number of rounds that the compiler knows. The code is shorter, which counts on a small image.
#define FOR_OWN_OF(number, count) \
  for (int number = get_local_id(0), done = 0; done < (count) && number < (count); done += GROUP, number += GROUP)

kernel void clear_counts(global uint* counts, Layout row) {
  FOR_OWN_OF(level, LEVELS) counts[at(own_frame(row), 0, level)] = 0;
}

// It leaves the counts cleared for the next run.
kernel void build_tables(global uint* counts, Layout row, uint pixels, global uchar* tables) {
  local uint own[LEVELS];
  local uint2 sixteens[LEVELS / 16];  // of each 16 levels, the total and the first count that is not 0
  counts += at(own_frame(row), 0, 0);
  FOR_OWN_OF(level, LEVELS) own[level] = counts[level], counts[level] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_OWN_OF(sixteen, LEVELS / 16) {
    uint2 summary = 0;
    uint held[16];  // so that the loads need not wait for the stores
#pragma unroll
    for (int i = 0; i < 16; ++i) held[i] = own[16 * sixteen + i];
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      own[16 * sixteen + i] = summary.x += held[i];
      if (summary.y == 0) summary.y = summary.x;
    }
    sixteens[sixteen] = summary;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_OWN_OF(level, LEVELS) {
    uint up_to = own[level];
    uint lowest = 0;
#pragma unroll
    for (int i = 0; i < LEVELS / 16; ++i) {
      if (i < level / 16) up_to += sixteens[i].x;
      if (lowest == 0) lowest = sixteens[i].y;
    }
    tables[own_frame_index() * LEVELS + level] = equalized(level, up_to, lowest, pixels);
  }
}
