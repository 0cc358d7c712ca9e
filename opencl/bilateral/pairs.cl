// For large radii on a GPU. See core/groups/paired_strip.h.

#include "core/shared/paired_strips.h"
#include "opencl/runtime/groups.cl"

typedef struct {
  global const Sample* in;
  global Sample* out;
  Layout from, to;
  Falloff falloff;
  uint index;
} PairedFrame;

INLINE void select_frame(PairedFrame* frame, uint index) {
  frame->from = frame_of(frame->from, index - frame->index);
  frame->to = frame_of(frame->to, index - frame->index);
  frame->index = index;
}

INLINE float level_at(const PairedFrame* frame, int y, int x) {
  const float scaled = frame->in[nearest(frame->from, y, x)] * frame->falloff.scale;
  return BOUNDED(scaled);
}

INLINE void put_mean(const PairedFrame* frame, int y, int x, PairCell cell) {
  const float mean = mean_of(frame->in[at(frame->from, y, x)], cell.level, cell.pull, cell.weights, frame->falloff);
  frame->out[at(frame->to, y, x)] = mean + (SAMPLE_IS_F32 ? 0 : 0.5f);
}

#include "core/groups/paired_strip.h"

kernel void bilateral(global const Sample* in, Layout from, global Sample* out, Layout to, PairedStrips strips,
                      Falloff falloff, local PairCell* room) {
  PairedFrame frame = {in, out, from, to, falloff, 0};
  smooth_paired_share(&frame, strips, get_group_id(0), from.cols, falloff.spatial, get_local_size(0), room);
}
