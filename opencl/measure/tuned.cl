// The launches of core/groups/object_strips.h, which has the method.

#include "core/groups/object_strips.h"

INLINE LabelStrip own_strip(global const uint* labels, Layout from, Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  return label_strip(corner, strips.rows, labels + frame_of(from, corner.frame).offset, from.stride, from.rows,
                     from.cols, from.aligned);
}

kernel void mark(INDEX_PARAMETERS, global const uint* labels, Layout from, uint level, Strips strips) {
  const LabelIndex index = GIVEN_INDEX;
  const LabelStrip strip = own_strip(labels, from, strips);
  mark_strip(&index, &strip, level);
}

kernel void sum(TABLE_PARAMETERS, global const uint* labels, Layout from, global const Sample* intensities,
                Layout beside, Strips strips) {
  local uint owners[kSlots];
  local Object slots[kSlots];
  const ObjectTable table = GIVEN_TABLE;
  const LabelStrip strip = own_strip(labels, from, strips);
  sum_strip(&table, &strip, intensities + at(frame_of(beside, strip.corner.frame), strip.corner.y, strip.corner.x),
            beside.stride, owners, slots);
}
