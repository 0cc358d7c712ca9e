#pragma once

#include "core/shared/strips.h"

/// The rows that a thread weighs at once. It is even, and a macro since it bounds loops.
#define PAIRED_ROWS 12

SHARED_BEGIN

/// A pixel of core/groups/paired_strip.h: its scaled level, and its sums so far.
SHARED_STRUCT(PairCell) {
  float level;
  float weights;
  float pull;  ///< the weighted differences from it
};

/// Strips at least as tall as the frames are laid end to end, and each group takes an equal share of their rows.
SHARED_STRUCT(PairedStrips) {
  Strips strips;
  int radius;
  unsigned long share;
};

/// It is odd, which puts neighbouring columns in different banks.
SHARED_FUNCTION int cells_in_column(int radius) { return PAIRED_ROWS + 2 * radius + 1; }

SHARED_END
