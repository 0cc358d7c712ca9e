// The histogram of 16-bit samples.

#include "core/shared/count_cache.h"

kernel void clear_counts(global uint* counts, Layout batch) { counts[at(own_frame(batch), 0, get_global_id(0))] = 0; }

kernel void count_each(global const ushort* in, Layout from_batch, global uint* counts, Layout to_batch) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) atomic_inc(&counts[at(to, 0, in[at(from, y, x)])]);
}

// A group takes a piece of a frame. Bound by atomics.
kernel void count_pieces(global const ushort* in, Layout from_batch, global uint* all_counts, Layout to_batch,
                         Strips pieces) {
  local uint slots[COUNT_SLOTS];
  const Pixel corner = corner_of(pieces, get_group_id(0));
  const Layout from = frame_of(from_batch, corner.frame);
  global uint* counts = all_counts + at(frame_of(to_batch, corner.frame), 0, 0);
  FOR_OWN(slot, COUNT_SLOTS) slots[slot] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int cols = min(pieces.cols, from.cols - corner.x);
  FOR_OWN(i, cols * min(pieces.rows, from.rows - corner.y)) {
    const uint level = in[at(from, corner.y + i / cols, corner.x + i % cols)];
    local uint* slot = &slots[slot_of(level)];
    const uint content = atomic_cmpxchg(slot, 0, first_count_of(level));
    if (content != 0 && is_counting(content, level)) atomic_inc(slot);
    if (content != 0 && !is_counting(content, level)) atomic_inc(&counts[level]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_OWN(slot, COUNT_SLOTS) {
    if (slots[slot] != 0) atomic_add(&counts[level_counted(slot, slots[slot])], count_in(slots[slot]));
  }
}
