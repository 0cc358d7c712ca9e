// The bilateral filter at large radii, with one weight for each pair of pixels.
//
// A group walks down a strip, PAIRED_ROWS at a time. Local memory has those rows, and a radius more above and below.
// A thread owns a column, and pairs it with each column to its right in turn. All threads go the same distance to the
// right at once, so no two add to one cell. Bound by arithmetic.
//
// A backend provides weight_of(), and a PairedFrame with frame_in(), level_at() and put_mean().

// NOLINTBEGIN(modernize-*, readability-non-const-parameter): it is OpenCL C too

#define FOR_PAIRED_ROWS(first) SHARED_UNROLL for (int i = first; i < PAIRED_ROWS; ++i)

GROUP_FUNCTION void put_sums(ON_CHIP PairCell* cell, PairCell sums) {
  cell->weights = sums.weights;
  cell->pull = sums.pull;
}

/// Pairs each of `own` with the cells of another column that lie from `first` to `last` rows below it. Those slide
/// through registers, so a step loads only one, and stores one.
GROUP_FUNCTION void weigh_column(PairCell* own, ON_CHIP PairCell* other, int dx, int first, int last, float spatial) {
  PairCell window[PAIRED_ROWS];
  other += first;
  FOR_PAIRED_ROWS(1) window[i] = other[i - 1];
  const float across = (float)(dx * dx) * spatial;
  float down = (float)first;
  SHARED_UNROLL_BY(2)
  for (int dy = first; dy <= last; ++dy, ++other, down += 1) {
    FOR_PAIRED_ROWS(1) window[i - 1] = window[i];
    window[PAIRED_ROWS - 1] = other[PAIRED_ROWS - 1];
    const float exponent = down * down * spatial + across;
    FOR_PAIRED_ROWS(0) {
      const float difference = window[i].level - own[i].level;
      const float weight = weight_of(difference, exponent);
      own[i].weights += weight, own[i].pull += weight * difference;
      window[i].weights += weight, window[i].pull -= weight * difference;
    }
    put_sums(other, window[0]);
  }
  FOR_PAIRED_ROWS(1) put_sums(other + i - 1, window[i]);
}

GROUP_FUNCTION void start_cell(ON_CHIP PairCell* cell, float level) {
  const PairCell fresh = {level, 1, 0};
  *cell = fresh;
}

/// Moves a column's cells up, and starts its last ones from row `y`.
GROUP_FUNCTION void advance_column(const PairedFrame* frame, ON_CHIP PairCell* cells, int y, int x, int radius) {
  float levels[PAIRED_ROWS];
  FOR_PAIRED_ROWS(0) levels[i] = level_at(frame, y + i, x);
  for (int i = 0; i < 2 * radius; i += 2) {
    const PairCell upper = cells[PAIRED_ROWS + i];
    const PairCell lower = cells[PAIRED_ROWS + i + 1];
    cells[i] = upper, cells[i + 1] = lower;
  }
  FOR_PAIRED_ROWS(0) start_cell(cells + 2 * radius + i, levels[i]);
}

/// The first `radius` of the group's `threads` lie to the left of the strip, and only lend their weights.
GROUP_FUNCTION void smooth_paired_strip(const PairedFrame* frame, int top, int bottom, int left, int cols, int radius,
                                        float spatial, int threads, ON_CHIP PairCell* room) {
  const int own_column = (int)own_index();
  const int x = left - radius + own_column;
  const int columns = min(threads, cols - left + radius) + radius;
  const int height = cells_in_column(radius);
  ON_CHIP PairCell* cells = room + own_column * height;
  for (int column = own_column; column < columns; column += threads) {
    ON_CHIP PairCell* first = room + column * height + PAIRED_ROWS;
    SHARED_UNROLL_BY(4)
    for (int i = 0; i < 2 * radius; ++i)
      start_cell(first + i, level_at(frame, top - 2 * radius + i, left - radius + column));
  }
  for (int y = top - radius; y < bottom + radius; y += PAIRED_ROWS) {
    for (int column = own_column; column < columns; column += threads)
      advance_column(frame, room + column * height, y + radius, left - radius + column, radius);
    PairCell own[PAIRED_ROWS];
    if (x < cols) {
      FOR_PAIRED_ROWS(0) own[i].level = cells[radius + i].level, own[i].weights = own[i].pull = 0;
    }
    for (int dx = 0, reach = radius; dx <= radius; ++dx) {
      reach = disc_reach_within(radius, dx, reach);
      if (x < cols) weigh_column(own, cells + dx * height + radius, dx, dx == 0 ? 1 : -reach, reach, spatial);
      wait_for_group();
    }
    if (x < cols && own_column >= radius) {
      FOR_PAIRED_ROWS(0) cells[radius + i].weights += own[i].weights, cells[radius + i].pull += own[i].pull;
      FOR_PAIRED_ROWS(0) {
        if (y - radius + i >= top && y - radius + i < bottom) put_mean(frame, y - radius + i, x, cells[i]);
      }
    }
  }
}

GROUP_FUNCTION void smooth_paired_share(PairedFrame first, PairedStrips plan, unsigned group, int frame_rows, int cols,
                                        float spatial, int threads, ON_CHIP PairCell* room) {
  unsigned strip = (unsigned)(group * plan.share / plan.strips.rows);
  int top = (int)(group * plan.share % plan.strips.rows);
  for (unsigned long rest = plan.share; rest > 0 && strip < plan.strips.count; ++strip, top = 0) {
    const int rows = (int)min(rest, (unsigned long)(plan.strips.rows - top));
    const Pixel corner = corner_of(plan.strips, strip);
    const PairedFrame frame = frame_in(first, corner.frame);
    if (corner.x < cols)
      smooth_paired_strip(&frame, top, min(top + rows, frame_rows), corner.x, cols, plan.radius, spatial, threads,
                          room);
    rest -= rows;
  }
}

// NOLINTEND(modernize-*, readability-non-const-parameter)
