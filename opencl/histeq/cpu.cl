// A work-item owns a band of rows. It counts in private memory with no atomics, spreading neighbouring pixels over
// SETS sets of bins so that equal levels do not wait for each other. Both passes are bound by one memory operation a
// pixel.

kernel void count_levels(global const uchar* in, Layout from_batch, global uint* counts, Layout to_batch,
                         Strips bands) {
  // The padding keeps a level's bins from lying 4 KiB apart, where a load seems to depend on the store before it.
  uint bins[SETS][LEVELS + 16];
  // An initialiser of this size hangs Mesa's compiler.
  for (int set = 0; set < SETS; ++set) {
    for (int level = 0; level < LEVELS; ++level) bins[set][level] = 0;
  }
  const Pixel corner = corner_of(bands, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  for (int y = corner.y; y < min(corner.y + bands.rows, from.rows); ++y) {
    global const uchar* row = in + at(from, y, 0);
    global const uchar* end = row + from.cols;
    for (; end - row >= 2 * SETS; row += 2 * SETS) {
#pragma unroll
      for (int i = 0; i < 2 * SETS; ++i) ++bins[i % SETS][row[i]];
    }
    for (; row < end; ++row) ++bins[0][*row];
  }
  for (int level = 0; level < LEVELS; ++level) {
    uint total = 0;
    for (int set = 0; set < SETS; ++set) total += bins[set][level];
    if (total != 0) atomic_add(&counts[at(to, 0, level)], total);
  }
}

kernel void map_levels(global const uchar* restrict in, Layout from_batch, global const uchar* restrict tables,
                       global uchar* restrict out, Layout to_batch, Strips bands) {
  const Pixel corner = corner_of(bands, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  for (int y = corner.y; y < min(corner.y + bands.rows, from.rows); ++y) {
    global const uchar* table = tables + (size_t)corner.frame * LEVELS;
    global const uchar* source = in + at(from, y, 0);
    global uchar* target = out + at(to, y, 0);
#pragma unroll 8
    for (long x = 0; x < from.cols; ++x) target[x] = table[source[x]];
  }
}
