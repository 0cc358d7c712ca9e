// Finds the level of a 16-bit frame that has far fewer pixels than there are levels. A group marks the levels that
// occur in a set of bits, and a bit's rank is its level's place in a list. It then counts and searches only that list.
//
// It follows otsu_search.h.

// NOLINTBEGIN(modernize-*, readability-non-const-parameter): it is OpenCL C too

typedef struct {
  GLOBAL const unsigned short* pixels;
  unsigned long stride;
  int rows, cols;
} ListedFrame;

typedef struct {
  ON_CHIP unsigned* bits;
  ON_CHIP unsigned short* ranks;  ///< of each word's first bit
  ON_CHIP unsigned* entries;      ///< a level in the lower half, and its count in the upper
} LevelList;

GROUP_FUNCTION unsigned spaced(unsigned word) { return word + word / 32; }

/// The threads are laid over the frame in rows of the greatest width that it fills.
#define FOR_OWN_LEVELS(frame, action)                                                                          \
  do {                                                                                                         \
    const int across = (frame).cols < (int)GROUP ? (frame).cols : (int)GROUP;                                  \
    const int down = (int)GROUP / across;                                                                      \
    for (int y = (int)own_index() / across; y < (frame).rows && (int)own_index() < across * down; y += down) { \
      for (int x = (int)own_index() % across; x < (frame).cols; x += across) {                                 \
        const unsigned level = (frame).pixels[(unsigned long)y * (frame).stride + (unsigned)x];                \
        action;                                                                                                \
      }                                                                                                        \
    }                                                                                                          \
  } while (0)

GROUP_FUNCTION unsigned place_of(LevelList list, unsigned level) {
  const unsigned word = spaced(level / 32);
  return list.ranks[word] + count_bits(list.bits[word] & ((1U << level % 32) - 1));
}

/// Gives the list's length, with every count 0.
GROUP_FUNCTION unsigned list_marked_levels(LevelList list, ON_CHIP unsigned long* sum_room) {
  const unsigned first = own_index() * (LEVEL_WORDS / GROUP);
  unsigned own = 0;
  for (unsigned word = first; word < first + LEVEL_WORDS / GROUP && GROUP > 1; ++word)
    own += count_bits(list.bits[spaced(word)]);
  unsigned rank = (unsigned)SUM_BEFORE(own, sum_room);
  for (unsigned word = first; word < first + LEVEL_WORDS / GROUP; ++word) {
    unsigned rest = list.bits[spaced(word)];
    if (rest != 0) list.ranks[spaced(word)] = (unsigned short)rank;
    for (; rest != 0; rest &= rest - 1) list.entries[rank++] = 32 * word + count_bits(~rest & (rest - 1));
  }
  ON_CHIP unsigned short* length = list.ranks + SPACED_LEVEL_WORDS - 1;  // a spare one
  if (own_index() == GROUP - 1) *length = (unsigned short)rank;
  wait_for_group();
  return *length;
}

GROUP_FUNCTION unsigned best_in_list(ON_CHIP const unsigned* entries, unsigned length, unsigned pixels,
                                     ON_CHIP unsigned long* sum_room, ON_CHIP Split* rivals) {
  const unsigned each = (length + GROUP - 1) / GROUP | 1;  // odd, for the banks' sake
  const unsigned begin = own_index() * each;
  const unsigned end = begin + each < length ? begin + each : length;
  // A sum has at most 32 bits, so one running sum takes the pixels too.
  unsigned long own = 0;
  for (unsigned i = begin; i < end; ++i) own += (entries[i] >> 16) * ((1UL << 32) + entries[i] % 65536);
  const unsigned long before = SUM_BEFORE(own, sum_room);
  if (own_index() == GROUP - 1) rivals[0].sum = (unsigned)(before + own);
  wait_for_group();
  const Split whole = {rivals[0].sum, pixels, (unsigned)rivals[0].sum / pixels, 0};
  Split split = {(unsigned)before, before >> 32, 0, 0};
  Split best = whole;
  for (unsigned i = begin; i < end; ++i) {
    split = with_level(split, entries[i] % 65536, entries[i] >> 16);
    split.merit = rough_merit(split, whole);
    if (is_better(split, best, whole)) best = split;
  }
  return best_in_group(best, whole, rivals).level;
}

/// The group's first thread gets it. `room` has LISTED_LEVELS_WORDS(), and the frame fewer than 65536 pixels.
GROUP_FUNCTION unsigned level_by_list(ListedFrame frame, ON_CHIP unsigned* room, ON_CHIP unsigned long* sum_room) {
  const LevelList list = {room, ON_CHIP_AS(unsigned short, room + SPACED_LEVEL_WORDS), room + LISTED_LEVELS_WORDS(0)};
  for (unsigned word = own_index(); word < SPACED_LEVEL_WORDS; word += GROUP) list.bits[word] = 0;
  wait_for_group();
  FOR_OWN_LEVELS(frame, set_bits_in_group(list.bits + spaced(level / 32), 1U << level % 32));
  wait_for_group();
  const unsigned length = list_marked_levels(list, sum_room);
  FOR_OWN_LEVELS(frame, add_in_group(list.entries + place_of(list, level), 1U << 16));
  wait_for_group();
  // The bits have served, and leave room for the rivals of up to 256 threads.
  return best_in_list(list.entries, length, (unsigned)(frame.rows * frame.cols), sum_room, ON_CHIP_AS(Split, room));
}

// NOLINTEND(modernize-*, readability-non-const-parameter)
