// Runs of foreground in words of 32 pixels, as nodes of a forest. It follows cuda/label/tuned.cu, which explains the
// steps. Run k of word w is node 16 w + k. All the words' first runs lie together in memory, and then their second.

#include "core/shared/label_words.h"

#define RUNS 16
#define TILE_HEIGHT (GROUP / TILE_WORDS)

typedef struct {
  global uint* first;
  uint words;
} Parents;

INLINE Parents parents_in(global uint* nodes, LabelWords words, uint frame) {
  return (Parents){nodes + (size_t)frame * words.in_frame * words.runs, words.in_frame};
}

INLINE global uint* parent_of(Parents parents, uint node) {
  return parents.first + (node % RUNS * parents.words + node / RUNS);
}
INLINE volatile global uint* place_in_frame(Parents parents, uint node) { return parent_of(parents, node); }
DEFINE_FOREST(root_in_frame, unite_in_frame, Parents, place_in_frame)

INLINE volatile local uint* place_in_tile(local uint* nodes, uint node) {
  return nodes + node % RUNS * GROUP + node / RUNS;
}
DEFINE_FOREST(root_in_tile, unite_in_tile, local uint*, place_in_tile)

INLINE uint run_starts(uint pixels) { return pixels & ~(pixels << 1); }
INLINE uint count_runs(uint pixels) { return popcount(run_starts(pixels)); }

// The last run of a word that starts at or before the lowest of `bits`.
INLINE uint run_at(uint word, uint pixels, uint bits) {
  return word * RUNS + popcount(run_starts(pixels) & (bits ^ (bits - 1))) - 1;
}

// A word's pixels, and its neighbours'. The four pixels that meet at its top left corner are the seam.
typedef struct {
  uint word, across;
  uint here, north, west, north_west;
} Surroundings;

#define SURROUNDINGS(pixels, word, across, has_north, has_west) \
  {word,                                                        \
   across,                                                      \
   pixels[word],                                                \
   has_north ? pixels[word - across] : 0,                       \
   has_west ? pixels[word - 1] : 0,                             \
   has_north && has_west ? pixels[word - across - 1] : 0}

// One bit for each pair of runs that touch: the place where the later of the two starts.
INLINE uint contacts_in(const Surroundings* around) {
#define REACH(pixels) (AT_CORNERS ? pixels | pixels << 1 : pixels)
  return (run_starts(around->here) & REACH(around->north)) | (run_starts(around->north) & REACH(around->here));
}

INLINE uint own_run(const Surroundings* around, uint contacts) { return run_at(around->word, around->here, contacts); }
INLINE uint north_run(const Surroundings* around, uint contacts) {
  return run_at(around->word - around->across, around->north, contacts);
}

INLINE bool seam_is_full(const Surroundings* around) {
  return around->here & around->north & (around->west & around->north_west) >> 31;
}

// Two nodes to join across the seam, or twice the same.
INLINE uint2 seam_join(const Surroundings* around, bool with_west) {
  const bool has_here = around->here & 1;
  const bool has_north = around->north & 1;
  const bool has_west = around->west >> 31;
  const bool is_diagonal = has_here == (around->north_west >> 31) && has_north == has_west && has_here != has_west;
  if (!(is_diagonal ? AT_CORNERS : with_west && has_here && has_west)) return 0;
  const uint above = around->word - around->across;
  return (uint2)((has_here ? around->word : above) * RUNS,
                 run_at((has_west ? around->word : above) - 1, has_west ? around->west : around->north_west, 0));
}
