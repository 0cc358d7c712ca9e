#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// Division by a number that is known before a kernel starts, in two multiplications. It is exact for dividends under
/// 2^32 - 1.
SHARED_STRUCT(Divisor) {
  unsigned value;
  // The two halves of (2^64 - 1) / value.
  unsigned high;
  unsigned low;
};

SHARED_STRUCT(Quotient) {
  unsigned quotient;
  unsigned remainder;
};

SHARED_FUNCTION Divisor divisor_of(unsigned value) {
  const Divisor divisor = {value, SHARED_CAST(unsigned, ~0UL / value >> 32), SHARED_CAST(unsigned, ~0UL / value)};
  return divisor;
}

SHARED_FUNCTION Quotient divide(unsigned dividend, Divisor by) {
  const unsigned long next = dividend + 1;
  const unsigned quotient = SHARED_CAST(unsigned, (next * by.high + SHARED_HIGH_PRODUCT(dividend + 1, by.low)) >> 32);
  const Quotient parts = {quotient, dividend - quotient * by.value};
  return parts;
}

SHARED_END
