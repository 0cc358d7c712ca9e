// Otsu's merit of a split is D^2 / (n m), for n pixels at or below its level and m above. D can have 78 bits, and two
// merits can differ by less than a double resolves. So floats decide where they can, and wide integers elsewhere.

#pragma once

#include "core/shared/dialect.h"

// NOLINTBEGIN(modernize-*): it is OpenCL C too

SHARED_BEGIN

// Near the best level of 16 bits, hundreds of merits are too close for single precision. OpenCL need not have more.
#if defined(__cplusplus) || defined(cl_khr_fp64)
typedef double Merit;
#define CLEARLY_LESS (1 - 1e-13)
#else
typedef float Merit;
#define CLEARLY_LESS 0.99999F
#endif

/// The pixels up to a level.
SHARED_STRUCT(Split) {
  unsigned long sum;
  unsigned long pixels;
  unsigned level;
  Merit merit;  ///< within 30 roundings, or 0 if one side is empty
};

/// D is a b + c d. No term is negative, so floats lose nothing in adding them.
SHARED_STRUCT(SplitTerms) {
  unsigned long a, b, c, d;
};

/// `whole` has all of a frame's pixels, and their mean, rounded down, as its level.
SHARED_FUNCTION SplitTerms terms_of(Split split, Split whole) {
  const unsigned long mean = whole.level;
  const unsigned long above = whole.pixels - split.pixels;
  const SplitTerms from_below = {whole.sum - mean * whole.pixels, split.pixels, mean * split.pixels - split.sum,
                                 whole.pixels};
  const SplitTerms from_above = {(mean + 1) * whole.pixels - whole.sum, above,
                                 whole.sum - split.sum - (mean + 1) * above, whole.pixels};
  if (split.level <= mean) return from_below;
  return from_above;
}

SHARED_FUNCTION Merit rough_merit(Split split, Split whole) {
  if (split.pixels == 0 || split.pixels == whole.pixels) return 0;
  const SplitTerms terms = terms_of(split, whole);
  const Merit gap = SHARED_CAST(Merit, terms.a) * SHARED_CAST(Merit, terms.b) +
                    SHARED_CAST(Merit, terms.c) * SHARED_CAST(Merit, terms.d);
  return gap / SHARED_CAST(Merit, split.pixels) * (gap / SHARED_CAST(Merit, whole.pixels - split.pixels));
}

/// 224 bits, from the lowest.
SHARED_STRUCT(WideNumber) {
  unsigned digits[7];
};

SHARED_FUNCTION WideNumber widened(unsigned long number) {
  const WideNumber wide = {{SHARED_CAST(unsigned, number), SHARED_CAST(unsigned, number >> 32), 0, 0, 0, 0, 0}};
  return wide;
}

/// The factors have at most that many digits. The result must have no more than both together.
SHARED_FUNCTION WideNumber multiply_add(WideNumber a, int a_digits, WideNumber b, int b_digits, WideNumber sum) {
  SHARED_UNROLL
  for (int i = 0; i < a_digits; ++i) {
    unsigned long carry = 0;
    SHARED_UNROLL
    for (int j = 0; i + j < a_digits + b_digits; ++j) {
      carry += SHARED_CAST(unsigned long, a.digits[i]) * (j < b_digits ? b.digits[j] : 0) + sum.digits[i + j];
      sum.digits[i + j] = SHARED_CAST(unsigned, carry);
      carry >>= 32;
    }
  }
  return sum;
}

/// One split's merit, times the denominators of both.
SHARED_FUNCTION WideNumber scaled_merit(Split split, Split other, Split whole) {
  const SplitTerms terms = terms_of(split, whole);
  const WideNumber zero = widened(0);
  const WideNumber gap = multiply_add(widened(terms.a), 2, widened(terms.b), 1,
                                      multiply_add(widened(terms.c), 2, widened(terms.d), 1, zero));
  return multiply_add(widened(other.pixels * (whole.pixels - other.pixels)), 2, multiply_add(gap, 3, gap, 3, zero), 5,
                      zero);
}

/// The lower level wins a tie.
SHARED_FUNCTION bool is_better(Split a, Split b, Split whole) {
  if (a.merit <= b.merit * CLEARLY_LESS) return false;
  if (b.merit <= a.merit * CLEARLY_LESS) return true;
  const WideNumber first = scaled_merit(a, b, whole);
  const WideNumber second = scaled_merit(b, a, whole);
  bool is_more = a.level < b.level;
  SHARED_UNROLL
  for (int i = 0; i < 7; ++i)
    is_more = first.digits[i] == second.digits[i] ? is_more : first.digits[i] > second.digits[i];
  return is_more;
}

SHARED_END

// NOLINTEND(modernize-*)
