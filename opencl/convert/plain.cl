kernel void convert(global const From* in, Layout from_batch, global To* out, Layout to_batch, LevelWindow window) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) out[at(to, y, x)] = converted(in[at(from, y, x)], window);
}
