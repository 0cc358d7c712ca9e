#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// Convert's level = (value - origin) * scale - remainder. Subtracting first keeps a narrow window accurate however far
/// it is from 0. Fusing the multiplication with the last subtraction does no harm.
SHARED_STRUCT(LevelWindow) {
  float origin;     ///< the float nearest to `low`
  float scale;      ///< white / (high - low)
  float remainder;  ///< in levels, how far `low` is beyond the origin
};

SHARED_END
