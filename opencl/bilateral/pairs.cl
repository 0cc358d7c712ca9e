// For large radii on a GPU. See core/groups/paired_strip.h.

#include "core/shared/paired_strips.h"
#include "opencl/runtime/groups.cl"

typedef struct {
  global const Sample* in;
  global Sample* out;
  Layout from, to;
  Falloff falloff;
} PairedFrame;

INLINE PairedFrame frame_in(PairedFrame batch, uint index) {
  batch.from = frame_of(batch.from, index);
  batch.to = frame_of(batch.to, index);
  return batch;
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
  const PairedFrame batch = {in, out, from, to, falloff};
  smooth_paired_share(batch, strips, get_group_id(0), from.rows, from.cols, falloff.spatial, get_local_size(0), room);
}
