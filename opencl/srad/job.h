#pragma once

#include "core/shared/strips.h"

SHARED_BEGIN

/// The same in every launch of the tuned variant.
SHARED_STRUCT(SradJob) {
  Strips strips;                 ///< of one frame
  int top, bottom, left, right;  ///< the region, inclusive
  unsigned run;                  ///< how many consecutive strips a group takes
  float pixels;
  float lambda;
};

SHARED_END
