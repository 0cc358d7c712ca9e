// A binary search for the highest key that more than half of the pixels reach. A square that IS_SMALL is kept, and
// others are read again for each bit.
kernel void median(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
#define KEY_AT(dy, dx) key_of(in[nearest(from, y + (dy) - APERTURE / 2, x + (dx) - APERTURE / 2)])
  uint square[IS_SMALL ? APERTURE * APERTURE : 1];
  for (int dy = 0; dy < APERTURE && IS_SMALL; ++dy) {
    for (int dx = 0; dx < APERTURE; ++dx) square[dy * APERTURE + dx] = KEY_AT(dy, dx);
  }
  uint key = 0;
  for (uint bit = 1u << (KEY_BITS - 1); bit > 0; bit /= 2) {
    int reaching = 0;
    for (int i = 0; i < APERTURE * APERTURE; ++i)
      reaching += (IS_SMALL ? square[i] : KEY_AT(i / APERTURE, i % APERTURE)) >= key + bit;
    key += reaching > APERTURE * APERTURE / 2 ? bit : 0;
  }
  out[at(to, y, x)] = sample_of(key);
}
