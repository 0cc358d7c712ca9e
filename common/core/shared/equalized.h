#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// The equalization table's entry for `level`. `up_to` counts the pixels at or below it, and `lowest` those at the
/// lowest level present.
SHARED_FUNCTION unsigned char equalized(unsigned level, unsigned up_to, unsigned lowest, unsigned pixels) {
  const unsigned rest = pixels - lowest;
  if (rest == 0 || up_to == 0) return SHARED_CAST(unsigned char, level);
  // A GPU divides 32 bits several times as fast as 64.
  if (pixels < 1U << 24) return SHARED_CAST(unsigned char, (255 * (up_to - lowest) + rest / 2) / rest);
  return SHARED_CAST(unsigned char, (255UL * (up_to - lowest) + rest / 2) / rest);
}

SHARED_END
