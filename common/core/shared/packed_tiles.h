#pragma once

#include "core/shared/strips.h"

/// The width of a thread's strip. It is a macro, since it bounds loops.
#define PACKED_STRIP_WORDS 4

SHARED_BEGIN

/// How a batch without gaps is cut into tiles of whole rows, which may span frames. A group holds a tile, and each of
/// its threads a strip.
SHARED_STRUCT(PackedTiles) {
  Strips strips;
  unsigned strips_in_tile;
  Divisor bands;  ///< of strips, in a tile
  int rows;       ///< of a frame
  int sample_bytes;
  int row_bytes;
  int output_at;  ///< in the group's room, after the input
  int room_bytes;
};

SHARED_END
