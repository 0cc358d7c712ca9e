kernel void write_mask(global const Sample* in, Layout from, global const Sample* levels, Layout each,
                       global uchar* out, Layout to) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x))
    out[at(own_frame(to), y, x)] = in[at(own_frame(from), y, x)] > levels[own_frame(each).offset] ? 255 : 0;
}
