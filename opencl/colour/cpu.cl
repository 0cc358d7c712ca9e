// A work-item owns a piece of one row, in a loop that the compiler vectorises. TASK is split, merge or grey.
kernel void TASK(global const Sample* restrict in, Layout from, global Sample* restrict out, Layout to, Strips pieces) {
  const Pixel corner = corner_of(pieces, get_global_id(0));
  if (corner.y < 0 || corner.y >= from.rows) return;
  const int end = min(corner.x + pieces.cols, min(from.cols, to.cols));
  for (int x = corner.x; x < end; ++x) GLUE(TASK, _pixel)(in, from, out, to, corner.frame, corner.y, x);
}
