// Adds up the parts of objects. All sums are integers, so the order does not matter. It needs label_index.h.

// NOLINTBEGIN(bugprone-macro-parentheses, modernize-*, performance-enum-size, readability-non-const-parameter): it is
// OpenCL C too

typedef struct Object Object;

/// Where the rows go.
typedef struct {
  LabelIndex index;
  GLOBAL Object* rows;
  unsigned long capacity;
  unsigned first_frame;  ///< the number, in the table, of the index's first
} ObjectTable;

GROUP_FUNCTION Object no_pixels(unsigned frame, unsigned label) {
  const Object object = {frame, label, 0, ~0U, ~0U, 0, 0, 0, 0, 0, ~0U, 0};
  return object;
}

#define LOWER_TO(lowest, value) ((lowest) = (value) < (lowest) ? (value) : (lowest))
#define RAISE_TO(highest, value) ((highest) = (value) > (highest) ? (value) : (highest))

/// The pixels of row `y` from column `left` up to `right`. Their intensities are added apart.
GROUP_FUNCTION void add_run(Object* part, unsigned y, unsigned left, unsigned right) {
  const unsigned long count = right - left;
  part->area += count;
  LOWER_TO(part->top, y), RAISE_TO(part->bottom, y + 1);
  LOWER_TO(part->left, left), RAISE_TO(part->right, right);
  part->row_sum += count * y;
  part->col_sum += count * (left + right - 1) / 2;
}

GROUP_FUNCTION void add_intensities(Object* part, unsigned long sum, unsigned least, unsigned greatest) {
  part->sum += sum;
  LOWER_TO(part->min, least), RAISE_TO(part->max, greatest);
}

// OpenCL need not have 64-bit atomics, so a sum is added in halves. A function there takes only one kind of memory.
#define DEFINE_MERGE(merge, SPACE)                                                                              \
  GROUP_FUNCTION void merge##_sum(SPACE unsigned long* sum, unsigned long value) {                              \
    const unsigned low = (unsigned)value;                                                                       \
    const unsigned high = (unsigned)(value >> 32) + (add_atomically((SPACE unsigned*)sum, low) > ~low ? 1 : 0); \
    if (high != 0) add_atomically((SPACE unsigned*)sum + 1, high);                                              \
  }                                                                                                             \
  GROUP_FUNCTION void merge(SPACE Object* to, const Object* part, unsigned first_frame) {                       \
    lower_atomically(&to->top, part->top), raise_atomically(&to->bottom, part->bottom);                         \
    lower_atomically(&to->left, part->left), raise_atomically(&to->right, part->right);                         \
    lower_atomically(&to->min, part->min), raise_atomically(&to->max, part->max);                               \
    merge##_sum(&to->row_sum, part->row_sum), merge##_sum(&to->col_sum, part->col_sum);                         \
    merge##_sum(&to->sum, part->sum);                                                                           \
    if (add_atomically((SPACE unsigned*)&to->area, (unsigned)part->area) == 0)                                  \
      to->frame = first_frame + part->frame, to->label = part->label;                                           \
  }

DEFINE_MERGE(merge_in_memory, GLOBAL)

GROUP_FUNCTION void add_to_table(const ObjectTable* table, const Object* part) {
  const unsigned long row = row_of_label(&table->index, part->frame, part->label);
  if (row < table->capacity) merge_in_memory(table->rows + row, part, table->first_frame);
}

/// The plain variants' step for a pixel whose label is not 0.
GROUP_FUNCTION void add_pixel_to_table(const ObjectTable* table, Pixel pixel, unsigned label, unsigned intensity) {
  Object part = no_pixels(pixel.frame, label);
  add_run(&part, (unsigned)pixel.y, (unsigned)pixel.x, (unsigned)pixel.x + 1);
  add_intensities(&part, intensity, intensity, intensity);
  add_to_table(table, &part);
}

/// Empties one in `step` of the index's rows, from number `first` on.
GROUP_FUNCTION void clear_rows(const ObjectTable* table, unsigned long first, unsigned long step) {
  unsigned long end = table->index.first_rows[table->index.tree.frames];
  LOWER_TO(end, table->capacity);
  for (unsigned long row = table->index.first_rows[0] + first; row < end; row += step)
    table->rows[row] = no_pixels(0, 0);
}

// NOLINTEND(bugprone-macro-parentheses, modernize-*, performance-enum-size, readability-non-const-parameter)
