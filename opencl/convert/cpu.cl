// A work-item owns a piece of one row, and walks along it in vectors. Bound by memory.

kernel void convert(global const From* in, Layout from, global To* out, Layout to, Strips pieces, WINDOWS) {
  const Pixel corner = corner_of(pieces, get_global_id(0));
  if (!contains(from, corner.y, corner.x)) return;
  const LevelWindow window = WINDOW_OF(corner.frame);
  in += at(frame_of(from, corner.frame), corner.y, corner.x);
  out += at(frame_of(to, corner.frame), corner.y, corner.x);
  const int count = min(pieces.cols, from.cols - corner.x);
  int x = 0;
  for (; x + 16 <= count; x += 16) {
    const float16 levels = LEVEL_OF(CONVERT(float16, load16(in + x)), window);
#if !TO_IS_F32
    store16(CONVERT(GLUE(To, 16), CONVERT(int16, BEFORE_TRUNCATION(levels))), out + x);
#else
    store16(levels, out + x);
#endif
  }
  for (; x < count; ++x) out[x] = converted(in[x], window);
}
