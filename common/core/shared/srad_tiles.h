#pragma once

#include "core/shared/dialect.h"

// Macros, since NVIDIA's OpenCL keeps an array in registers only if its loops' bounds are.
#define SRAD_STRIP_COLS 4
/// A row in registers has the strip's columns, one to the west and two to the east.
#define SRAD_ROW (1 + SRAD_STRIP_COLS + 2)

SHARED_BEGIN

/// How SRAD cuts a frame into tiles of its whole width, which stay on the chip. A group holds a tile, and each of its
/// threads a strip.
SHARED_STRUCT(SradTiles) {
  int rows, cols;                ///< of a frame
  int top, bottom, left, right;  ///< the region, inclusive
  int strip_rows;
  int strips_across, strips_down;  ///< in a tile
  int count;
  int iterations;
  float pixels;  ///< in the region
  float lambda;
};

SHARED_END
