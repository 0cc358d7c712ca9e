// NOLINTBEGIN(modernize-*, readability-non-const-parameter): it is OpenCL C too

#define LEVELS_IN_THREAD (256 / GROUP)

/// Makes a frame's 256 counts into its equalization table, and clears them. `counts` has room for one more. All the
/// group calls it, between barriers.
GROUP_FUNCTION void build_small_table(ON_CHIP unsigned* counts, unsigned pixels, ON_CHIP unsigned char* table,
                                      ON_CHIP unsigned long* sum_room) {
  const unsigned first = own_index() * LEVELS_IN_THREAD;
  unsigned up_to[LEVELS_IN_THREAD];
  unsigned total = 0;
  unsigned lowest = 0;
  SHARED_UNROLL
  for (unsigned i = 0; i < LEVELS_IN_THREAD; ++i) {
    up_to[i] = total += counts[first + i];
    counts[first + i] = 0;
    if (lowest == 0) lowest = total;
  }
  const unsigned before = SHARED_CAST(unsigned, SUM_BEFORE(total, sum_room));
  if (before == 0 && total != 0) counts[256] = lowest;
  wait_for_group();
  lowest = counts[256];
  SHARED_UNROLL
  for (unsigned i = 0; i < LEVELS_IN_THREAD; ++i)
    table[first + i] = equalized(first + i, before + up_to[i], lowest, pixels);
}

// NOLINTEND(modernize-*, readability-non-const-parameter)
