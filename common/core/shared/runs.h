#pragma once

#include "core/shared/divisor.h"

SHARED_BEGIN

/// A frame for work that takes each pixel alone: runs of consecutive pixels, which are its rows, or all of it if there
/// are no gaps between them. Runs are cut into chunks that start on aligned addresses, so the first and the last chunk
/// of a run may be partial.
SHARED_STRUCT(Runs) {
  unsigned length;
  Divisor chunks_in_run;
  unsigned chunks;  ///< in a frame
};

SHARED_END
