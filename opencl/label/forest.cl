// The kernels that build the forest, and count its roots.
//
// `roots` has a bit for each run that is a root: of its tile at first, and then of its component. By then, the upper
// half of a word counts the roots in the earlier words of its segment, which is GROUP words.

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
  join_in_group(&around, nodes);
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
