// TASK is split, merge or grey.
kernel void TASK(global const Sample* in, Layout from, global Sample* out, Layout to) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (y < from.rows && x < min(from.cols, to.cols)) GLUE(TASK, _pixel)(in, from, out, to, own_frame_index(), y, x);
}
