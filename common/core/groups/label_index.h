// Finds the row of the table that belongs to a label, with no sorting and no hashing.
//
// Each frame has a tree of words. A word has a bit for each value of the next five bits of a label, and a count of the
// set bits in the level's earlier words. So a bit's rank is the number of its word at the next level, and at the last
// level it is the number of its row. The first level is as wide as the frame's size pays for, and a large frame needs
// no other. Each level takes a pass over the labels to mark its bits, and then a running sum.

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-non-const-parameter): it is OpenCL C too

typedef struct {
  LabelTree tree;
  GLOBAL unsigned* bits;             ///< starting with each frame's highest label
  GLOBAL unsigned* ranks;            ///< starting with how many bits each frame has set at each level
  GLOBAL unsigned long* first_rows;  ///< of each frame, and then the end
} LabelIndex;

GROUP_FUNCTION unsigned bit_of(const LabelIndex* index, unsigned label, unsigned level) {
  return 1U << (label >> 5 * (index->tree.depth - 1 - level)) % 32;
}

/// The number of a label's word at a level. At the tree's depth, it is the label's row among its frame's.
GROUP_FUNCTION unsigned node_of(const LabelIndex* index, unsigned frame, unsigned label, unsigned level) {
  unsigned node = label >> 5 * index->tree.depth;
  for (unsigned above = 0; above < level; ++above) {
    const unsigned long word = words_at(index->tree, above, frame) + node;
    node = index->ranks[word] + count_bits(index->bits[word] & (bit_of(index, label, above) - 1));
  }
  return node;
}

/// The label is not 0.
GROUP_FUNCTION void mark_label(const LabelIndex* index, unsigned frame, unsigned label, unsigned level) {
  if (label <= index->tree.highest_label) {
    GLOBAL unsigned* word = index->bits + words_at(index->tree, level, frame) + node_of(index, frame, label, level);
    if ((peek_atomically(word) & bit_of(index, label, level)) != 0) return;
    set_bits_atomically(word, bit_of(index, label, level));
  }
  if (level == 0 && peek_atomically(index->bits + frame) < label) raise_atomically(index->bits + frame, label);
}

/// A group takes a frame. It also clears the words that the next level will use.
GROUP_FUNCTION void rank_bits(const LabelIndex* index, unsigned frame, unsigned level, ON_CHIP unsigned long* room) {
  const LabelTree tree = index->tree;
  const unsigned highest = index->bits[frame] < tree.highest_label ? index->bits[frame] : tree.highest_label;
  const unsigned words = level == 0 ? (highest >> 5 * tree.depth) + 1 : index->ranks[(level - 1) * tree.frames + frame];
  const unsigned each = (words + GROUP - 1) / GROUP;
  const unsigned begin = own_index() * each;
  const unsigned end = begin + each < words ? begin + each : words;
  const unsigned long first = words_at(tree, level, frame);
  unsigned own = 0;
  for (unsigned i = begin; i < end; ++i) own += count_bits(index->bits[first + i]);
  unsigned rank = (unsigned)SUM_BEFORE(own, room);
  for (unsigned i = 0; i < own && level + 1 < tree.depth; ++i)
    index->bits[words_at(tree, level + 1, frame) + rank + i] = 0;
  for (unsigned i = begin; i < end && own != 0; ++i) {
    index->ranks[first + i] = rank;
    rank += count_bits(index->bits[first + i]);
  }
  if (own_index() == GROUP - 1) index->ranks[level * tree.frames + frame] = rank;
}

/// One group takes all the frames. Their rows follow those that the table has, if it `continues`.
GROUP_FUNCTION void place_frames(const LabelIndex* index, GLOBAL TableHeader* header, bool continues,
                                 ON_CHIP unsigned long* room) {
  const LabelTree tree = index->tree;
  if (own_index() == 0 && !continues) {
    const TableHeader empty = {0, 0, 0};
    *header = empty;
  }
  wait_for_group();
  const unsigned long earlier = header->count;
  wait_for_group();
  const unsigned each = (tree.frames + GROUP - 1) / GROUP;
  const unsigned begin = own_index() * each;
  const unsigned end = begin + each < tree.frames ? begin + each : tree.frames;
  GLOBAL const unsigned* objects = index->ranks + (tree.depth - 1) * tree.frames;
  unsigned long own = 0;
  for (unsigned frame = begin; frame < end; ++frame) {
    own += objects[frame];
    if (index->bits[frame] > tree.highest_label) raise_atomically(&header->refused_label, index->bits[frame]);
  }
  unsigned long row = earlier + SUM_BEFORE(own, room);
  for (unsigned frame = begin; frame < end; ++frame) {
    index->first_rows[frame] = row;
    row += objects[frame];
  }
  if (own_index() == GROUP - 1) header->count = index->first_rows[tree.frames] = row;
}

/// A label that is refused has none, and gets a row beyond any table.
GROUP_FUNCTION unsigned long row_of_label(const LabelIndex* index, unsigned frame, unsigned label) {
  if (label > index->tree.highest_label) return ~0UL;
  return index->first_rows[frame] + node_of(index, frame, label, index->tree.depth);
}

// NOLINTEND(modernize-*, performance-enum-size, readability-non-const-parameter)
