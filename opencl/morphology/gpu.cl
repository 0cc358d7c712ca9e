// The launches of core/groups/morphology_cells.h, which has the method.

#include "core/shared/morphology_pass.h"
#include "opencl/runtime/groups.cl"

#define EACH (4 / SAMPLE_BYTES)
#define ROW_WORDS (2 * SAMPLE_BYTES)

typedef struct {
  MorphologyPass pass;
  int y, x, cols;
  bool has_coarse_rows, is_inside;
  Window in, coarse, original;
  global Sample* out;
  Layout to;
} Cell;

INLINE void load_two(const Cell* cell, int image, int y, int apart, uint* words) {
  if (image == 0) load_replicated(&cell->in, y, 2, apart, words);
  if (image == 1) load_replicated(&cell->coarse, y, 2, apart, words);
  if (image == 2) load_replicated(&cell->original, y, 2, apart, words);
}

// A row of floats is two stores, so its neighbours' parts do not follow each other.
INLINE void store_row(const Cell* cell, int y, const uint* words, bool is_first, bool is_last) {
#pragma unroll
  for (int i = 0; i < ROW_WORDS; i += 4) {
    store_among(cell->out, cell->to, y, cell->x + i,
                (uint4)(words[i], words[i + 1], words[(i + 2) % ROW_WORDS], words[(i + 3) % ROW_WORDS]),
                ROW_WORDS < 4 ? ROW_WORDS : 4, EACH, ALIGNED, y < cell->to.rows, is_first || EACH == 1,
                is_last || EACH == 1);
  }
}

#include "core/groups/morphology_cells.h"

// Returns its frame.
INLINE uint open_cell(Cell* cell, Pixel corner, global const Sample* in, Layout from, MorphologyPass pass) {
  cell->pass = pass;
  cell->is_inside = contains(from, corner.y, corner.x);
  cell->y = cell->is_inside ? corner.y : 0, cell->x = cell->is_inside ? corner.x : 0, cell->cols = from.cols;
  const uint frame = cell->is_inside ? corner.frame : 0;
  open_window(&cell->in, in, frame_of(from, frame), cell->x, 0, ROW_WORDS, 0, EACH, ALIGNED);
  return frame;
}

// `coarse` may be null.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void filter(global const Sample* in, Layout from,
                                                                      global const Sample* coarse, Layout small,
                                                                      global const Sample* original, Layout first,
                                                                      global Sample* out, Layout to, Strips cells,
                                                                      MorphologyPass pass) {
  local uint4 room[GROUP * kRoomForCell];
  Cell cell;
  const uint frame = open_cell(&cell, corner_of(cells, own_cell(pass, get_group_id(0))), in, from, pass);
  open_window(&cell.coarse, coarse, frame_of(small, frame), cell.x, 0, ROW_WORDS, 0, EACH, true);
  open_window(&cell.original, original, frame_of(first, frame), cell.x, 0, ROW_WORDS, 0, EACH, ALIGNED);
  cell.has_coarse_rows = coarse != 0;
  cell.out = out, cell.to = frame_of(to, frame);
  filter_cell(&cell, room);
}

kernel void coarsen(global const Sample* in, Layout from, global Sample* coarse, Layout small, Strips cells,
                    MorphologyPass pass) {
  Cell cell;
  const uint frame = open_cell(&cell, corner_of(cells, get_global_id(0)), in, from, pass);
  if (!cell.is_inside) return;
  uint row[ROW_WORDS];
  coarsen_cell(&cell, row);
  global uchar* to = (global uchar*)(coarse + at(frame_of(small, frame), cell.y / 8, cell.x));
#pragma unroll
  for (int i = 0; i < ROW_WORDS; i += 4) store_words(to + 4 * i, ROW_WORDS < 4 ? ROW_WORDS : 4, row + i);
}
