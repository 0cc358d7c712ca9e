// Floats as integers in the median's order, where NaN of either sign comes after infinity.

#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// From a float's bits.
SHARED_FUNCTION unsigned key_of_float(unsigned bits) {
  const unsigned magnitude = bits & 0x7FFFFFFF;
  return bits - 0x80000000 <= 0x7F800000 ? ~bits : magnitude | 0x80000000;
}

/// Back to the bits. A NaN has lost its sign.
SHARED_FUNCTION unsigned float_of_key(unsigned key) { return key < 0x80000000 ? ~key : key & 0x7FFFFFFF; }

SHARED_END
