// The tuned GPU passes over the labels. A thread walks down a strip that is four pixels wide, and sums in its registers
// until the label changes. Those parts meet on the chip, in a slot that belongs to the first object that asks for it,
// so even one that fills the frame costs a group only a few atomics in memory. Bound by memory.
//
// It needs object_sums.h. A backend provides Sample and HAS_INTENSITIES.

// NOLINTBEGIN(bugprone-macro-parentheses, modernize-*, performance-enum-size, readability-non-const-parameter): it is
// OpenCL C too

enum { kSlots = 128 };

/// From its first pixel.
typedef struct {
  Pixel corner;
  int rows, cols;
  bool is_aligned;
  GLOBAL const unsigned* labels;
  unsigned long stride;
} LabelStrip;

/// `frame` starts the corner's frame. A strip outside it has no rows.
GROUP_FUNCTION LabelStrip label_strip(Pixel corner, int strip_rows, GLOBAL const unsigned* frame, unsigned long stride,
                                      int rows, int cols, bool is_aligned) {
  const LabelStrip strip = {corner,
                            corner.x < cols ? min(strip_rows, rows - corner.y) : 0,
                            cols - corner.x,
                            is_aligned && corner.x + 4 <= cols,
                            frame + corner.y * stride + corner.x,
                            stride};
  return strip;
}

/// They are 0 outside the strip.
GROUP_FUNCTION uint4 labels_in_row(const LabelStrip* strip, int row) {
  uint4 four = {0, 0, 0, 0};
  if (row >= strip->rows) return four;
  GLOBAL const unsigned* labels = strip->labels + row * strip->stride;
  if (strip->is_aligned) return *(GLOBAL const uint4*)labels;
  four.x = labels[0];
  if (strip->cols > 1) four.y = labels[1];
  if (strip->cols > 2) four.z = labels[2];
  if (strip->cols > 3) four.w = labels[3];
  return four;
}

// Runs the next statement for each label of a strip's row, as `four.x`, until the rest are 0.
#define FOR_LABELS(four, i)                                         \
  for (int i = 0; ((four).x | (four).y | (four).z | (four).w) != 0; \
       ++i, (four).x = (four).y, (four).y = (four).z, (four).z = (four).w, (four).w = 0)

GROUP_FUNCTION void mark_strip(const LabelIndex* index, const LabelStrip* strip, unsigned level) {
  unsigned last = 0;
  for (int first = 0; first < strip->rows; first += 4) {
    uint4 rows[4];
#pragma unroll
    for (int row = 0; row < 4; ++row) rows[row] = labels_in_row(strip, first + row);
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      FOR_LABELS(rows[row], i) {
        if (rows[row].x != 0 && rows[row].x != last) mark_label(index, strip->corner.frame, last = rows[row].x, level);
      }
    }
  }
}

DEFINE_MERGE(merge_on_chip, ON_CHIP)

/// A row of the table has one slot that it can use, whose owner is 0 while it is free.
GROUP_FUNCTION void hand_in(const ObjectTable* table, const Object* part, ON_CHIP unsigned* owners,
                            ON_CHIP Object* slots) {
  const unsigned long row = row_of_label(&table->index, part->frame, part->label);
  if (row >= table->capacity) return;
  const unsigned claim = (unsigned)(row / kSlots) + 1;
  const unsigned owner = swap_atomically(owners + row % kSlots, 0, claim);
  if (owner == 0 || owner == claim) {
    merge_on_chip(slots + row % kSlots, part, 0);
  } else {
    merge_in_memory(table->rows + row, part, table->first_frame);
  }
}

/// `intensities` starts at the strip's first pixel.
GROUP_FUNCTION void sum_strip(const ObjectTable* table, const LabelStrip* strip, GLOBAL const Sample* intensities,
                              unsigned long stride, ON_CHIP unsigned* owners, ON_CHIP Object* slots) {
  for (unsigned slot = own_index(); slot < kSlots; slot += GROUP) owners[slot] = 0, slots[slot] = no_pixels(0, 0);
  wait_for_group();
  Object part = no_pixels(strip->corner.frame, 0);
  uint4 next = labels_in_row(strip, 0);
  uint4 after_next = labels_in_row(strip, 1);
  for (int row = 0; row < strip->rows; ++row) {
    uint4 four = next;
    next = after_next;
    after_next = labels_in_row(strip, row + 2);
    FOR_LABELS(four, i) {
      if (four.x == 0) continue;
      const unsigned intensity = HAS_INTENSITIES ? intensities[row * stride + i] : 0;
      if (four.x != part.label) {
        if (part.label != 0) hand_in(table, &part, owners, slots);
        part = no_pixels(part.frame, four.x);
      }
      add_run(&part, strip->corner.y + row, strip->corner.x + i, strip->corner.x + i + 1);
      add_intensities(&part, intensity, intensity, intensity);
    }
  }
  if (part.label != 0) hand_in(table, &part, owners, slots);
  wait_for_group();
  for (unsigned slot = own_index(); slot < kSlots; slot += GROUP) {
    if (owners[slot] == 0) continue;
    const Object sum = slots[slot];
    merge_in_memory(table->rows + (owners[slot] - 1UL) * kSlots + slot, &sum, table->first_frame);
  }
}

// NOLINTEND(bugprone-macro-parentheses, modernize-*, performance-enum-size, readability-non-const-parameter)
