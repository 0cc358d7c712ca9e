#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// An erosion or a dilation by a square. Kernels only find minima, since a dilation is the erosion of flipped keys.
SHARED_STRUCT(MorphologyPass) {
  int reach;      ///< from the square's middle to its side
  unsigned flip;  ///< all ones for a dilation, or else 0
  int subtracts;  ///< whether the result is the distance from the operation's input
};

SHARED_END

/// A pass that subtracts is the second. So a dilation then ends an opening, which is never above the original.
#define MORPHOLOGY_RESULT(pass, extreme, original) \
  ((pass).subtracts == 0 ? (extreme) : ((pass).flip != 0 ? (original) - (extreme) : (extreme) - (original)))
