kernel void sobel(global const uchar* in, Layout from_batch, global uchar* out, Layout to_batch) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  if (y == 0 || x == 0 || y == from.rows - 1 || x == from.cols - 1) {
    out[at(to, y, x)] = 0;
    return;
  }
  global const uchar* here = in + at(from, y, x);
  global const uchar* above = here - from.stride;
  global const uchar* below = here + from.stride;
  const int gx = above[1] + 2 * here[1] + below[1] - above[-1] - 2 * here[-1] - below[-1];
  const int gy = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
  // OpenCL's root may be 3 ulp low. The added 1/2 keeps it from falling under a whole number.
  out[at(to, y, x)] = min(255, (int)sqrt(gx * gx + gy * gy + 0.5f));
}
