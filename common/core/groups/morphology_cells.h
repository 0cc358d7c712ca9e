// A GPU's erosion by a square, in one launch. A thread owns a cell of 8 by 8 pixels. It finds the minima down the
// cell's columns, transposes them and shows them to its group, and then finds the minima across in just the same way.
//
// Neighbouring windows share a core, and differ only in their tails and heads, as in van Herk's method. A long core is
// mostly whole cells, whose own minima are known: on the chip for the way across, and from a coarse image for the way
// down. Bound by the caches.
//
// A backend provides:
//
//   SAMPLE_BYTES, SHARING   a sample's size, and how many windows share a core: see core/planning/morphology_passes.hpp
//   Cell                    with the members `pass`, `y`, `x`, `cols`, `has_coarse_rows` and `is_inside`
//   load_two(cell, image, y, apart, words)   its part of two rows of image number 0, 1 or 2, with replicated borders
//   store_row(cell, y, words, is_first, is_last)

// NOLINTBEGIN(bugprone-macro-parentheses, modernize-*, performance-enum-size, readability-non-const-parameter): it is
// OpenCL C too

enum { kInput, kCoarse, kOriginal };  // the images
enum { kDown, kAcross };
enum { kRowWords = 2 * SAMPLE_BYTES, kLineWords = SAMPLE_BYTES == 4 ? 8 : 4, kRoomForCell = 9 * kLineWords / 4 };

#define FOR_UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

/// The flipped keys of a cell's row or column. An integer has 16 bits.
typedef struct {
  unsigned words[kLineWords];
} Line;

GROUP_FUNCTION Line least_of(Line a, Line b) {
  FOR_UNROLLED(i, kLineWords)
  a.words[i] = SAMPLE_BYTES == 4 ? min(a.words[i], b.words[i]) : pair_minima(a.words[i], b.words[i]);
  return a;
}

GROUP_FUNCTION Line line_of(const unsigned* row, unsigned flip) {
  Line line;
  FOR_UNROLLED(i, kLineWords) {
    const unsigned word =
        SAMPLE_BYTES == 1 ? permute(row[i / 2], 0, select_widened(i % 2 * 2, i % 2 * 2 + 1)) : row[i % kRowWords];
    line.words[i] = (SAMPLE_BYTES == 4 ? key_of_float(word) : word) ^ flip;
  }
  return line;
}

GROUP_FUNCTION void row_of(Line line, unsigned flip, unsigned* row) {
  FOR_UNROLLED(i, kRowWords) {
    const unsigned word = SAMPLE_BYTES == 1
                              ? permute(line.words[2 * i % 4], line.words[(2 * i + 1) % 4], select_bytes(0, 2, 4, 6))
                              : line.words[i];
    row[i] = SAMPLE_BYTES == 4 ? float_of_key(word ^ flip) : word ^ flip;
  }
}

GROUP_FUNCTION Line transposed(const Line* lines, int index) {
  Line line;
  FOR_UNROLLED(i, kLineWords) {
    line.words[i] = SAMPLE_BYTES == 4
                        ? lines[i].words[index % kLineWords]
                        : permute(lines[2 * i % 8].words[index / 2], lines[(2 * i + 1) % 8].words[index / 2],
                                  select_pairs(index % 2 * 2, index % 2 * 2));
  }
  return line;
}

/// A cell's room has its eight columns, and then their minimum. That also spreads the cells over the banks.
GROUP_FUNCTION Line column_at(const Cell* cell, ON_CHIP const uint4* room, int image, int index) {
  const int x = max(min(image == kCoarse ? 8 * index : index, cell->cols - 1), 0);
  const unsigned in_group = x - cell->x + 8 * own_index();
  room += (image == kCoarse ? in_group / 8 * 9 + 8 : in_group + in_group / 8) * (kLineWords / 4);
  Line line;
  FOR_UNROLLED(i, kLineWords / 4) {
    const uint4 four = room[i];
    line.words[4 * i] = four.x, line.words[4 * i + 1] = four.y, line.words[4 * i + 2] = four.z,
                   line.words[4 * i + 3] = four.w;
  }
  return line;
}

GROUP_FUNCTION void show_column(ON_CHIP uint4* room, int index, Line line) {
  FOR_UNROLLED(i, kLineWords / 4) {
    const uint4 four = {line.words[4 * i], line.words[4 * i + 1], line.words[4 * i + 2], line.words[4 * i + 3]};
    room[own_index() * kRoomForCell + index * (kLineWords / 4) + i] = four;
  }
}

/// Two of the rows or columns that pass through the cell.
GROUP_FUNCTION void take_two(const Cell* cell, ON_CHIP const uint4* room, int axis, int image, int index, int apart,
                             Line* two) {
  unsigned rows[2 * kRowWords];
  if (axis == kDown) load_two(cell, image, index, apart, rows);
  FOR_UNROLLED(i, 2)
  two[i] =
      axis == kDown ? line_of(rows + i * kRowWords, cell->pass.flip) : column_at(cell, room, image, index + i * apart);
}

/// Takes in that many pairs of lines, from `first` and `last` inwards.
GROUP_FUNCTION Line with_pairs(Line least, const Cell* cell, ON_CHIP const uint4* room, int axis, int image, int first,
                               int last, int pairs) {
#pragma unroll 2
  for (int i = 0; i < pairs; ++i) {
    Line two[2];
    take_two(cell, room, axis, image, first + i, last - first - 2 * i, two);
    least = least_of(least, least_of(two[0], two[1]));
  }
  return least;
}

GROUP_FUNCTION Line highest_line() {
  Line line;
  FOR_UNROLLED(i, kLineWords) line.words[i] = ~0U;
  return line;
}

/// The minima of the eight windows around the cell's own rows or columns.
GROUP_FUNCTION void slide(const Cell* cell, ON_CHIP const uint4* room, int axis, Line* minima) {
  const int reach = SHARING == 2 ? 1 : cell->pass.reach;
  const int cells = SHARING == 8 && (axis == kAcross || cell->has_coarse_rows) ? reach / 8 : 0;
  FOR_UNROLLED(part, 8 / SHARING) {
    const int at = (axis == kDown ? cell->y : cell->x) + part * SHARING;
    Line* tails = minima + part * SHARING;
    Line heads[SHARING];
    FOR_UNROLLED(i, SHARING / 2) take_two(cell, room, axis, kInput, at - reach + 2 * i, 1, tails + 2 * i);
    Line least = with_pairs(highest_line(), cell, room, axis, kInput, at - reach + SHARING, at + reach - 1,
                            cells > 0 ? reach % 8 : reach - SHARING / 2);
    least = with_pairs(least, cell, room, axis, kCoarse, at / 8 - cells + 1, at / 8 + cells - 1, cells);
    FOR_UNROLLED(i, SHARING / 2) take_two(cell, room, axis, kInput, at + reach + 2 * i, 1, heads + 2 * i);
    FOR_UNROLLED(i, SHARING - 1) tails[SHARING - 2 - i] = least_of(tails[SHARING - 2 - i], tails[SHARING - 1 - i]);
    FOR_UNROLLED(i, SHARING) {
      least = least_of(least, heads[i]);
      tails[i] = least_of(tails[i], least);
    }
  }
}

/// The threads at each end of a group, whose cells belong to another.
GROUP_FUNCTION unsigned helpers_of(MorphologyPass pass) { return (pass.reach + 7) / 8; }

GROUP_FUNCTION unsigned own_cell(MorphologyPass pass, unsigned group) {
  return group * (GROUP - 2 * helpers_of(pass)) + own_index() - helpers_of(pass);
}

GROUP_FUNCTION void write_rows(const Cell* cell, const Line* columns, bool is_first, bool is_last) {
  FOR_UNROLLED(pair, 4) {
    unsigned originals[2 * kRowWords];
    if (cell->pass.subtracts != 0) load_two(cell, kOriginal, cell->y + 2 * pair, 1, originals);
    FOR_UNROLLED(i, 2) {
      unsigned row[kRowWords];
      row_of(transposed(columns, 2 * pair + i), cell->pass.flip, row);
      // No integer borrows from its neighbour in the word, since no difference is negative.
      FOR_UNROLLED(j, kRowWords) {
        row[j] = SAMPLE_BYTES == 4
                     ? as_uint(MORPHOLOGY_RESULT(cell->pass, as_float(row[j]), as_float(originals[i * kRowWords + j])))
                     : MORPHOLOGY_RESULT(cell->pass, row[j], originals[i * kRowWords + j]);
      }
      store_row(cell, cell->y + 2 * pair + i, row, is_first, is_last);
    }
  }
}

/// `room` has kRoomForCell for each thread.
GROUP_FUNCTION void filter_cell(const Cell* cell, ON_CHIP uint4* room) {
  Line lines[8];
  if (cell->is_inside) {
    slide(cell, room, kDown, lines);
    Line least = highest_line();
    FOR_UNROLLED(i, 8) {
      show_column(room, i, transposed(lines, i));
      least = least_of(least, transposed(lines, i));
    }
    if (SHARING == 8) show_column(room, 8, least);
  }
  wait_for_group();
  const unsigned first = helpers_of(cell->pass);
  const unsigned last = GROUP - 1 - first;
  if (!cell->is_inside || own_index() < first || own_index() > last) return;
  slide(cell, room, kAcross, lines);
  write_rows(cell, lines, own_index() == first, own_index() == last);
}

/// The cell's part of the coarse image: the extremes of its columns.
GROUP_FUNCTION void coarsen_cell(const Cell* cell, unsigned* row) {
  row_of(with_pairs(highest_line(), cell, 0, kDown, kInput, cell->y, cell->y + 7, 4), cell->pass.flip, row);
}

// NOLINTEND(bugprone-macro-parentheses, modernize-*, performance-enum-size, readability-non-const-parameter)
