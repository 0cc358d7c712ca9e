// What a group does with its words, between the input and the labels.

INLINE uint load_foreground(global const Sample* in, Layout from, int y, int x, float threshold) {
  if (!contains(from, y, x)) return 0;
#if IS_CPU
  union {
    Sample samples[32];
    uint words[8 * SAMPLE_BYTES];
  } row;
  for (int i = 0; i < 32; i += 16)
    store16(LOAD_REPLICATED(Sample, in + at(from, y, 0), x + i, from.cols), row.samples + i);
#define levels row.words
#define LEVEL(i) row.samples[i]
#else
#define LEVEL(i) float_at(levels, i, 4 / SAMPLE_BYTES)
  uint levels[8 * SAMPLE_BYTES];
  Window window;
  open_window(&window, in, from, x, 0, 8 * SAMPLE_BYTES, 0, 4 / SAMPLE_BYTES, ALIGNED);
  load_rows(&window, y, 1, 1, levels);
#endif
  uint pixels = 0;
#if SAMPLE_IS_U8
  // A level is above the threshold if adding this carries out of its byte.
  const uint lift = (255 - (uint)threshold) * 0x01010101u;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const uint sum = (levels[i] & 0x7F7F7F7F) + (lift & 0x7F7F7F7F);
    const uint carries = ((levels[i] & lift) | (sum & (levels[i] | lift))) & 0x80808080;
    pixels |= carries * 0x00204081 >> 28 << 4 * i;  // the product gathers them in its top four bits
  }
#else
#pragma unroll
  for (int i = 0; i < 32; ++i) pixels |= (LEVEL(i) > threshold ? 1u : 0) << i;
#endif
  return pixels & ~0u >> max(32 - (from.cols - x), 0);
}

// A run's first contact becomes its parent, which needs no atomics. Most runs have no other. Returns the others.
INLINE uint take_first_contacts(const Surroundings* around, local uint* nodes) {
  const uint first = around->word * RUNS;
  for (uint node = first; node < first + count_runs(around->here); ++node) *place_in_tile(nodes, node) = node;
  uint others = 0;
  uint previous = ~0u;
  for (uint rest = contacts_in(around); rest != 0; rest &= rest - 1) {
    const uint own = own_run(around, rest);
    if (own == previous) {
      others |= rest & -rest;
    } else {
      *place_in_tile(nodes, own) = north_run(around, rest);
    }
    previous = own;
  }
  return others;
}

// All the group calls it, and then finds the forest of its words in `nodes`.
INLINE void join_in_group(const Surroundings* around, local uint* nodes) {
  const uint others = take_first_contacts(around, nodes);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint2 seam = seam_join(around, !seam_is_full(around));
  if (seam.x != seam.y) unite_in_tile(nodes, seam.x, seam.y);
  for (uint rest = others; rest != 0; rest &= rest - 1)
    unite_in_tile(nodes, own_run(around, rest), north_run(around, rest));
  barrier(CLK_LOCAL_MEM_FENCE);
}

// `roots` has a bit for each run of the node's word that is a root, and in its upper half a count of earlier roots.
INLINE uint roots_up_to(uint roots, uint node) { return (roots >> RUNS) + popcount(roots << (31 - node % RUNS)); }

// `labels` has the background's, and then each run's.
INLINE uint label_at(local const uint* labels, uint pixels, uint column) {
  return labels[pixels >> column & 1 ? popcount(run_starts(pixels) << (31 - column)) : 0];
}

#if !IS_CPU
// Eight neighbouring work-items store a word's labels, four each.
INLINE void store_labels(global uint* out, Layout to, int y, int x, local const uint* labels, uint pixels) {
  const uint first = get_local_id(0) % 8 * 4;
#define LABEL(i) label_at(labels, pixels, first + (i))
  store_pixels(out, to, y, x + first, (uint4)(LABEL(0), LABEL(1), LABEL(2), LABEL(3)), 4, 1, ALIGNED, y < to.rows);
}
#endif
