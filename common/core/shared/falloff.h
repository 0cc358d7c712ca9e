#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// The bilateral filter's sigmas, folded into one power of two. Between levels that have been multiplied by `scale`, a
/// weight is 2^(spatial (dy^2 + dx^2) - difference^2).
SHARED_STRUCT(Falloff) {
  float spatial;
  float scale;
  float unscale;
};

/// disc_reach(), where that is known to be at most `reach`.
SHARED_FUNCTION int disc_reach_within(int radius, int dy, int reach) {
  while (reach * reach + dy * dy > radius * radius) --reach;
  return reach;
}

/// How far a disc reaches to either side, `dy` rows from its centre.
SHARED_FUNCTION int disc_reach(int radius, int dy) { return disc_reach_within(radius, dy, radius); }

SHARED_END
