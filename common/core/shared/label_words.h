#pragma once

#include "core/shared/divisor.h"

SHARED_BEGIN

/// How tuned labelling on a GPU cuts a frame into words of 32 pixels.
SHARED_STRUCT(LabelWords) {
  Divisor across;
  unsigned in_frame;
  unsigned runs;     ///< the most that one word of these frames can hold
  Divisor segments;  ///< in a frame. A segment is the consecutive words that one block numbers
};

SHARED_END
