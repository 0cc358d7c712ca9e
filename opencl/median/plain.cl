// A binary search for the highest level that more than half of the pixels reach.
kernel void median(global const uchar* in, Layout from_batch, global uchar* out, Layout to_batch) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  int square[APERTURE * APERTURE];
  for (int dy = 0; dy < APERTURE; ++dy) {
    for (int dx = 0; dx < APERTURE; ++dx)
      square[dy * APERTURE + dx] = in[nearest(from, y + dy - APERTURE / 2, x + dx - APERTURE / 2)];
  }
  int level = 0;
  for (int bit = 128; bit > 0; bit /= 2) {
    int reaching = 0;
    for (int i = 0; i < APERTURE * APERTURE; ++i) reaching += square[i] >= level + bit;
    level += reaching > APERTURE * APERTURE / 2 ? bit : 0;
  }
  out[at(to, y, x)] = level;
}
