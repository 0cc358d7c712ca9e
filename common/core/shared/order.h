// Floats as integers in the order of the median and morphology, where NaN of either sign comes after infinity.

#pragma once

#include "core/shared/dialect.h"

// From a float's bits, and back to them. A NaN loses its sign. These take OpenCL's vectors too.
#define KEY_OF_FLOAT(bits) ((bits) - 0x80000000 <= 0x7F800000 ? ~(bits) : (bits) | 0x80000000)
#define FLOAT_OF_KEY(key) ((key) < 0x80000000 ? ~(key) : (key) & 0x7FFFFFFF)

SHARED_BEGIN

SHARED_FUNCTION unsigned key_of_float(unsigned bits) { return KEY_OF_FLOAT(bits); }
SHARED_FUNCTION unsigned float_of_key(unsigned key) { return FLOAT_OF_KEY(key); }

SHARED_END
