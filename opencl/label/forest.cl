// The kernels that build the forest, and count its roots.
//
// `roots` has a bit for each run that is a root: of its tile at first, and then of its component. By then, the upper
// half of a word counts the roots in the earlier words of its segment, which is GROUP words.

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

kernel void join_in_tiles(global const Sample* in, Layout batch, Strips tiles, float threshold, LabelWords words,
                          global uint* all_pixels, global uint* roots, global uint* all_nodes) {
  local uint pixels[GROUP];
  local uint nodes[GROUP * RUNS];
  const Pixel corner = corner_of(tiles, get_group_id(0));
  const uint item = get_local_id(0);
  const int y = corner.y + item / TILE_WORDS;
  const int x = corner.x + item % TILE_WORDS * 32;
  pixels[item] = load_foreground(in, frame_of(batch, corner.frame), y, x, threshold);
  barrier(CLK_LOCAL_MEM_FENCE);
  const Surroundings around = SURROUNDINGS(pixels, item, TILE_WORDS, y > corner.y, x > corner.x);
  const uint others = take_first_contacts(&around, nodes);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint2 seam = seam_join(&around, !seam_is_full(&around));
  if (seam.x != seam.y) unite_in_tile(nodes, seam.x, seam.y);
  for (uint rest = others; rest != 0; rest &= rest - 1)
    unite_in_tile(nodes, own_run(&around, rest), north_run(&around, rest));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!contains(batch, y, x)) return;

  const Parents parents = parents_in(all_nodes, words, corner.frame);
#define IN_FRAME(word) ((corner.y + (word) / TILE_WORDS) * words.across.value + corner.x / 32 + (word) % TILE_WORDS)
  uint own_roots = 0;
  for (uint run = 0; run < count_runs(around.here); ++run) {
    const uint root = root_in_tile(nodes, item * RUNS + run);
    *parent_of(parents, IN_FRAME(item) * RUNS + run) = IN_FRAME(root / RUNS) * RUNS + root % RUNS;
    own_roots |= (uint)(root == item * RUNS + run) << run;
  }
  const size_t place = (size_t)corner.frame * words.in_frame + IN_FRAME(item);
  all_pixels[place] = around.here;
  roots[place] = own_roots;
}

// A work-item for each word along the top and the left of each tile.
kernel void join_tiles(Strips tiles, int rows, LabelWords words, global const uint* pixels, global uint* nodes) {
  const uint border_words = TILE_WORDS + TILE_HEIGHT - 1;
  const Pixel corner = corner_of(tiles, (uint)get_global_id(0) / border_words);
  const uint along = (uint)get_global_id(0) % border_words;
  const bool is_top = along < TILE_WORDS;
  const bool is_left = along == 0 || !is_top;
  const uint y = corner.y + (is_top ? 0 : along - TILE_WORDS + 1);
  const uint x = corner.x / 32 + (is_top ? along : 0);
  const uint across = words.across.value;
  if (y >= rows || x >= across) return;

  const Parents parents = parents_in(nodes, words, corner.frame);
  pixels += (size_t)corner.frame * words.in_frame;
  const uint word = y * across + x;
  const Surroundings around = SURROUNDINGS(pixels, word, across, y > 0, x > 0);
  // Of a full seam's two joins across a border, one is enough.
  const bool is_full = seam_is_full(&around);
  const uint2 seam = seam_join(&around, is_left && (is_top || !is_full));
  if (seam.x != seam.y) unite_in_frame(parents, seam.x, seam.y);
  if (!is_top) return;
  for (uint rest = contacts_in(&around) & (is_full && !is_left ? ~1u : ~0u); rest != 0; rest &= rest - 1)
    unite_in_frame(parents, own_run(&around, rest), north_run(&around, rest));
}

// It also points the other roots of tiles straight at their components' roots.
kernel void count_roots(LabelWords words, global uint* roots, global uint* nodes, global uint* totals) {
  local uint sums[SUM_ROOM];
  const Quotient segment = divide(get_group_id(0), words.segments);
  const Parents parents = parents_in(nodes, words, segment.quotient);
  roots += (size_t)segment.quotient * words.in_frame;
  const uint word = segment.remainder * GROUP + get_local_id(0);
  uint own = word < words.in_frame ? roots[word] : 0;
  for (uint rest = own; rest != 0; rest &= rest - 1) {
    const uint node = word * RUNS + 31 - clz(rest & -rest);
    const uint root = root_in_frame(parents, node);
    if (root == node) continue;
    store_atomically(place_in_frame(parents, node), root);
    own ^= rest & -rest;
  }
  const uint earlier = sum_before(popcount(own), sums);
  if (word < words.in_frame) roots[word] = earlier << RUNS | own;
  if (get_local_id(0) == GROUP - 1) totals[get_group_id(0)] = earlier + popcount(own);
}
