// Finds a frame's level from its counts. They are cut into parts, with a group for each: it sums its part, and then,
// once all have done so, finds its best split. The best of those is the frame's.

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-non-const-parameter): it is OpenCL C too

/// One frame's.
typedef struct {
  GLOBAL const unsigned* counts;
  unsigned parts;
  unsigned levels_in_part;
  GLOBAL Split* totals;  ///< of each part
  GLOBAL Split* bests;
} Search;

/// `splits` has two for each part of each frame.
GROUP_FUNCTION Search search_of(GLOBAL const unsigned* counts, unsigned levels, unsigned parts, GLOBAL Split* splits,
                                unsigned long frame) {
  const Search search = {counts, parts, levels / parts, splits + 2 * frame * parts, splits + (2 * frame + 1) * parts};
  return search;
}

GROUP_FUNCTION Split with_level(Split split, unsigned level, unsigned long count) {
  split.sum += count * level;
  split.pixels += count;
  split.level = level;
  return split;
}

GROUP_FUNCTION Split sum_of_parts(const Search* search, unsigned parts) {
  Split sum = {0, 0, 0, 0};
  for (unsigned part = 0; part < parts; ++part) {
    sum.sum += search->totals[part].sum;
    sum.pixels += search->totals[part].pixels;
  }
  return sum;
}

GROUP_FUNCTION Split whole_of(const Search* search) {
  Split whole = sum_of_parts(search, search->parts);
  whole.level = (unsigned)(whole.sum / whole.pixels);
  return whole;
}

GROUP_FUNCTION unsigned first_own_level(const Search* search, unsigned part) {
  return part * search->levels_in_part + own_index() * (search->levels_in_part / GROUP);
}

/// Gives this thread's own levels, and adds those of the group's earlier threads to `before`.
GROUP_FUNCTION Split sum_own_levels(const Search* search, unsigned part, Split* before, ON_CHIP unsigned long* room) {
  const unsigned first = first_own_level(search, part);
  Split own = {0, 0, 0, 0};
  for (unsigned level = first; level < first + search->levels_in_part / GROUP; ++level)
    own = with_level(own, level, search->counts[level]);
  before->sum += SUM_BEFORE(own.sum, room);
  wait_for_group();
  before->pixels += SUM_BEFORE(own.pixels, room);
  return own;
}

GROUP_FUNCTION void sum_part(const Search* search, unsigned part, ON_CHIP unsigned long* room) {
  Split total = {0, 0, 0, 0};
  const Split own = sum_own_levels(search, part, &total, room);
  total.sum += own.sum;
  total.pixels += own.pixels;
  if (own_index() == GROUP - 1) search->totals[part] = total;
}

/// The group's first thread gets it. `rivals` has one for each thread.
GROUP_FUNCTION Split best_in_group(Split best, Split whole, ON_CHIP Split* rivals) {
  for (unsigned rest = GROUP / 2; rest > 0; rest /= 2) {
    if (own_index() >= rest && own_index() < 2 * rest) rivals[own_index()] = best;
    wait_for_group();
    if (own_index() < rest && is_better(rivals[own_index() + rest], best, whole)) best = rivals[own_index() + rest];
  }
  return best;
}

GROUP_FUNCTION void search_part(const Search* search, unsigned part, ON_CHIP unsigned long* room,
                                ON_CHIP Split* rivals) {
  Split best = {0, 0, 0, 0};
  if (search->totals[part].pixels != 0) {
    const Split whole = whole_of(search);
    Split split = sum_of_parts(search, part);
    sum_own_levels(search, part, &split, room);
    const unsigned first = first_own_level(search, part);
    for (unsigned level = first; level < first + search->levels_in_part / GROUP; ++level) {
      if (search->counts[level] == 0) continue;
      split = with_level(split, level, search->counts[level]);
      split.merit = rough_merit(split, whole);
      if (is_better(split, best, whole)) best = split;
    }
    best = best_in_group(best, whole, rivals);
  }
  if (own_index() == 0) search->bests[part] = best;
}

/// A group's first thread gets it. A constant frame has no split, and gets its mean.
GROUP_FUNCTION unsigned best_level(const Search* search, ON_CHIP Split* rivals) {
  const Split whole = whole_of(search);
  Split best = whole;
  for (unsigned part = own_index(); part < search->parts; part += GROUP) {
    if (is_better(search->bests[part], best, whole)) best = search->bests[part];
  }
  return best_in_group(best, whole, rivals).level;
}

// NOLINTEND(modernize-*, performance-enum-size, readability-non-const-parameter)
