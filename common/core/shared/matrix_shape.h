#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

#define MATRIX_SIDE 16  // of a tile of outputs
#define MATRIX_STEP_COLS 64
#define MATRIX_BLOCK_ROWS 32

/// See core/planning/blur_matrices.hpp.
SHARED_STRUCT(MatrixShape) {
  int factor;
  int radius;
  int margin;  ///< how far left of a tile's first kept column its input starts: a multiple of 16
  int steps;   ///< across, for a tile
  int blocks;  ///< down, for a tile
  int kept;    ///< blocks that wait for the next tile down: a power of two
  int gain;    ///< 4 where the one weight, 256, had to be halved to fit a byte; otherwise 1
};

SHARED_END
