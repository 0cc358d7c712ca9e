// The GPUs' streaming kernels go down the input in steps of `factor` rows, each ending at a kept row.

#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// The offset from an output row's centre of the first input row of its step number `step`.
SHARED_FUNCTION int first_offset(int step, int factor, int reach) { return (step - reach - 1) * factor + 1; }

#define STREAM_RADIUS 16  // the largest
#define STREAM_WORDS 9    // that the taps across can touch
#define STREAM_STEPS 9    // that add to an output row, at most

/// Mesa gets the size of nested arrays wrong, so these are flat.
SHARED_STRUCT(StreamingWeights) {
  float by_distance[STREAM_RADIUS + 1];
  /// For 8-bit images: the weights as bytes, at each of the four places in a word where the taps can begin. Moving the
  /// weights is free, and moving the pixels is not.
  unsigned shifted[4 * STREAM_WORDS];
  /// For 8-bit images: the weights of the first two and the last two rows of each step, as bytes.
  unsigned row_pairs[STREAM_STEPS * 2];
};

SHARED_END
