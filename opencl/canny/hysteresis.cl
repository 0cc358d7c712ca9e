// Hysteresis on bit planes, in four launches however long the chains are, with no waiting between work-groups.
// One work-item handles a tile of 32x32 pixels, a word to a row. It follows common/core/kernels/hysteresis.hpp, which
// explains the passes. Frames lie one below another.

#define TILES (GROUP / SIDES)  // in a work-group
#define SIDE 32
#define LAST (SIDE - 1)
#define EDGE_ROOT LOWEST_NODE
// Opposite sides differ in the lowest bit.
enum { TOP, BOTTOM, LEFT, RIGHT, SIDES };

INLINE int top_bit(uint bits) { return 31 - clz(bits); }
INLINE uint dilate(uint bits) { return bits | bits << 1 | bits >> 1; }
// The even position of each pair of bits that has one set.
INLINE uint pairs_of(uint bits) { return (bits | bits >> 1) & 0x55555555; }
#define FOR_EACH_BIT(rest, bits) for (uint rest = (bits); rest != 0; rest ^= 1u << top_bit(rest))

// Extends each seed to the top of its run of ones in `mask`: the carry of an addition does the walking.
INLINE uint fill_upwards(uint mask, uint seeds) { return (((mask + seeds) ^ mask) & mask) | seeds; }

#if HAS_PTX
INLINE uint reversed(uint bits) {
  asm("brev.b32 %0, %1;" : "=r"(bits) : "r"(bits));
  return bits;
}
INLINE uint fill_downwards(uint mask, uint seeds) { return reversed(fill_upwards(reversed(mask), reversed(seeds))); }
#else
INLINE uint fill_downwards(uint mask, uint seeds) {
#pragma unroll
  for (int distance = 1; distance < SIDE; distance *= 2) {
    seeds |= mask & seeds >> distance;
    mask &= mask >> distance;
  }
  return seeds;
}
#endif

// Spreads from seeds through a tile's weak pixels, visiting only the rows that have a frontier. A work-item's rows are
// a column of local memory, which keeps it in a bank of its own.
typedef struct {
  local uint* column;
  uint pending;
} Flood;

#define FLOOD_WORDS (2 * (SIDE + 2) * TILES)
#define WEAK(row) flood->column[((row) + 1) * TILES]
#define FRONTIER(row) flood->column[((row) + SIDE + 3) * TILES]

INLINE Flood start_flood(local uint* rows) {
  Flood empty = {rows + get_local_id(0), 0};
  const Flood* flood = &empty;
  WEAK(-1) = WEAK(SIDE) = FRONTIER(-1) = FRONTIER(SIDE) = 0;
  return empty;
}

INLINE void set_row(Flood* flood, int row, uint pixels, uint seeds) {
  WEAK(row) = pixels;
  FRONTIER(row) = pixels & seeds;
  if (pixels & seeds) flood->pending |= 1u << row;
}

// Takes the whole runs that one pending row's frontier touches. It has no branch, and its loads do not wait for each
// other, because its latency sets the speed.
INLINE uint flood_row(Flood* flood, int* taken_row) {
  const int row = *taken_row = top_bit(flood->pending);
  const uint bit = 1u << row;
  const uint mask = WEAK(row);
  const uint seeds = FRONTIER(row);
  const uint2 weak_beside = (uint2)(WEAK(row - 1), WEAK(row + 1));
  const uint2 frontier_beside = (uint2)(FRONTIER(row - 1), FRONTIER(row + 1));
  const uint runs = fill_upwards(mask, seeds) | fill_downwards(mask, seeds);
  const uint2 touched = dilate(runs) & weak_beside;
  WEAK(row) = mask & ~runs;
  FRONTIER(row) = 0;
  FRONTIER(row - 1) = frontier_beside.x | touched.x;
  FRONTIER(row + 1) = frontier_beside.y | touched.y;
  flood->pending = (flood->pending ^ bit) | (touched.x != 0 ? bit >> 1 : 0) | (touched.y != 0 ? bit << 1 : 0);
  return runs;
}

INLINE void flood_all(Flood* flood) {
  for (int row; flood->pending != 0;) flood_row(flood, &row);
}

INLINE uint first_word(uint tile, uint across) { return tile / across * SIDE * across + tile % across; }
INLINE uint node_at(uint tile, int side, int position) {
  return 1 + tile * 2 * SIDE + (uint)(side * SIDE + position) / 2;
}

// One flat loop over all the chains that touch the border, so that neighbouring work-items stay together.
INLINE void label_chains(uint tile, Flood* flood, uint left, uint right, global uint* parents) {
  uint label = 0;
  while (true) {
    if (flood->pending == 0) {
      int side = TOP;
      uint remaining = WEAK(0);
      if (remaining == 0) side = BOTTOM, remaining = WEAK(LAST);
      if (remaining == 0) side = LEFT, remaining = left;
      if (remaining == 0) side = RIGHT, remaining = right;
      if (remaining == 0) return;
      const int along = top_bit(remaining);
      const int fixed = side % 2 * LAST;
      label = node_at(tile, side, along);
      FRONTIER(side < LEFT ? fixed : along) = 1u << (side < LEFT ? along : fixed);
      flood->pending = 1u << (side < LEFT ? fixed : along);
    }
    int row;
    const uint pixels = flood_row(flood, &row);
    if (pixels & 1) parents[node_at(tile, LEFT, row)] = label;
    if (pixels >> LAST) parents[node_at(tile, RIGHT, row)] = label;
    left &= ~((pixels & 1) << row);
    right &= ~((pixels >> LAST) << row);
    if (row == 0 || row == LAST) {
      FOR_EACH_BIT(rest, pairs_of(pixels)) parents[node_at(tile, row == 0 ? TOP : BOTTOM, top_bit(rest))] = label;
    }
  }
}

// `sides` gets each side's undecided pixels in x, and its edges in y.
kernel void settle_tiles(global const uint* candidates, global uint* edges, global uint2* sides, global uint* parents,
                         uint across, uint tiles) {
  local uint rows[FLOOD_WORDS];
  const uint tile = get_global_id(0);
  if (tile >= tiles) return;
  Flood own = start_flood(rows);
  Flood* flood = &own;
  const uint first = first_word(tile, across);
  uint all[SIDE];
  uint sure[SIDE];
#pragma unroll
  for (int row = 0; row < SIDE; ++row)
    all[row] = candidates[first + row * across], sure[row] = edges[first + row * across];
  // Most weak pixels lie a few steps from a strong one. Plain sweeps reach those far more cheaply than the flood.
  for (int sweep = 0; sweep < (IS_CPU ? 1 : 2); ++sweep) {
#pragma unroll
    for (int row = 1; row < SIDE; ++row) sure[row] |= all[row] & dilate(sure[row - 1] | sure[row]);
#pragma unroll
    for (int row = LAST - 1; row >= 0; --row) sure[row] |= all[row] & dilate(sure[row + 1] | sure[row]);
  }
#pragma unroll
  for (int row = 0; row < SIDE; ++row) {
    set_row(flood, row, all[row] & ~sure[row],
            dilate(sure[row > 0 ? row - 1 : row] | sure[row] | sure[row < LAST ? row + 1 : row]));
  }
  flood_all(flood);

  uint2 left = 0;
  uint2 right = 0;
#pragma unroll
  for (int row = 0; row < SIDE; ++row) {
    const uint2 kinds = (uint2)(WEAK(row), all[row] & ~WEAK(row));
    edges[first + row * across] = kinds.y;
    left |= (kinds & 1) << row;
    right |= kinds >> LAST << row;
    if (row == 0 || row == LAST) sides[tile * SIDES + (row == 0 ? TOP : BOTTOM)] = kinds;
  }
  sides[tile * SIDES + LEFT] = left;
  sides[tile * SIDES + RIGHT] = right;
  label_chains(tile, flood, left.x, right.x, parents);
}

// Walking the forest is a chain of waits for memory. So in the next two kernels a work-item for each side of each tile
// first lists its walks, and then the group shares them out evenly. A CPU gains nothing by that, and walks at once.
#define ROOM (8 * GROUP)

typedef struct {
  global uint* parents;
  local uint2* pairs;
  local uint* count;
} Contacts;

INLINE void add_contact(Contacts contacts, uint a, uint b) {
  const uint place = IS_CPU ? ROOM : atomic_inc(contacts.count);
  if (place < ROOM) {
    contacts.pairs[place] = (uint2)(a, b);
  } else {
    unite(contacts.parents, a, b);
  }
}

// Both tiles see a contact between undecided pixels, and only the first needs to unite them.
INLINE void connect(Contacts contacts, uint node, int side, uint other_tile, uint2 touched) {
  if (touched.y != 0) add_contact(contacts, node, EDGE_ROOT);
  if (side % 2 == 0) return;
  FOR_EACH_BIT(rest, pairs_of(touched.x)) add_contact(contacts, node, node_at(other_tile, side ^ 1, top_bit(rest)));
}

INLINE void list_contacts(Contacts contacts, global const uint2* sides, uint tile, int side, uint across, uint tiles,
                          uint tiles_in_frame) {
  const uint own = tile < tiles ? sides[tile * SIDES + side].x : 0;
  const uint column = tile % across;
  const bool forwards = side % 2 == 1;
  const uint facing = tile + (forwards ? 1 : -1) * (side < LEFT ? across : 1);
  if (tile % tiles_in_frame + (facing - tile) >= tiles_in_frame) return;
  if (own == 0 || (side >= LEFT && column == (forwards ? across - 1 : 0))) return;

  global const uint2* facing_side = sides + facing * SIDES + (side ^ 1);
  const uint2 opposite = *facing_side;
  const uint2 before = side < LEFT && (own & 1) && column > 0 ? facing_side[-SIDES] : 0;
  const uint2 after = side < LEFT && (own >> LAST) && column + 1 < across ? facing_side[SIDES] : 0;
  FOR_EACH_BIT(rest, pairs_of(own & dilate(opposite.y | (forwards ? opposite.x : 0)))) {
    connect(contacts, node_at(tile, side, top_bit(rest)), side, facing, opposite & dilate(own & 3u << top_bit(rest)));
  }
  connect(contacts, node_at(tile, side, 0), side, facing - 1, before & 1u << LAST);
  connect(contacts, node_at(tile, side, LAST), side, facing + 1, after & 1);
}

kernel void join_tiles(global const uint2* sides, global uint* parents, uint across, uint tiles, uint tiles_in_frame) {
  local uint2 pairs[ROOM];
  local uint count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  list_contacts((Contacts){parents, pairs, &count}, sides, get_global_id(0) / SIDES, get_global_id(0) % SIDES, across,
                tiles, tiles_in_frame);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < min(count, (uint)ROOM); i += GROUP) unite(parents, pairs[i].x, pairs[i].y);
}

// Replaces each side's undecided pixels with those that turned out to be edges.
kernel void decide_borders(global uint2* sides, global uint* parents, uint tiles) {
  local ushort nodes[GROUP * SIDE / 2];
  local uint seeds[GROUP];
  local uint count;
  const uint item = get_local_id(0);
  const uint first_node = node_at(get_group_id(0) * TILES, 0, 0);
  const bool has_side = get_global_id(0) / SIDES < tiles;
  if (item == 0) count = 0;
  seeds[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_BIT(rest, has_side ? pairs_of(sides[get_global_id(0)].x) : 0) {
    const uint place = item * SIDE + top_bit(rest);
    if (!IS_CPU) {
      nodes[atomic_inc(&count)] = place;
    } else if (root_of(parents, first_node + place / 2) == EDGE_ROOT) {
      seeds[item] |= 3u << place % SIDE;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < count; i += GROUP) {
    if (root_of(parents, first_node + nodes[i] / 2) == EDGE_ROOT)
      atomic_or(&seeds[nodes[i] / SIDE], 3u << nodes[i] % SIDE);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (has_side) sides[get_global_id(0)].x = seeds[item];
}

kernel void finish_tiles(global const uint* candidates, global uint* edges, global const uint2* sides, uint across,
                         uint tiles) {
  local uint rows[FLOOD_WORDS];
  const uint tile = get_global_id(0);
  if (tile >= tiles) return;
  global const uint2* own_sides = sides + tile * SIDES;
  const uint top = own_sides[TOP].x, bottom = own_sides[BOTTOM].x, left = own_sides[LEFT].x, right = own_sides[RIGHT].x;
  if ((top | bottom | left | right) == 0) return;
  Flood own = start_flood(rows);
  Flood* flood = &own;
  const uint first = first_word(tile, across);
  uint all[SIDE];
#pragma unroll
  for (int row = 0; row < SIDE; ++row) {
    all[row] = candidates[first + row * across];
    const uint seeds = (left >> row & 1) | right >> row << LAST | (row == 0 ? top : 0) | (row == LAST ? bottom : 0);
    set_row(flood, row, all[row] & ~edges[first + row * across], seeds);
  }
  flood_all(flood);
#pragma unroll
  for (int row = 0; row < SIDE; ++row) edges[first + row * across] = all[row] & ~WEAK(row);
}
