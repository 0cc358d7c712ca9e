// Selectors for a GPU's byte permute, which picks four of the eight bytes in two words. Bytes 0 to 3 are the first
// word's, and 4 to 7 the second's.

#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// The result has those bytes, from its lowest up.
SHARED_FUNCTION int select_bytes(int a, int b, int c, int d) { return a + 0x10 * b + 0x100 * c + 0x1000 * d; }

SHARED_FUNCTION int select_first_word() { return select_bytes(0, 1, 2, 3); }
SHARED_FUNCTION int select_repeated(int byte) { return select_bytes(byte, byte, byte, byte); }
/// Two neighbouring bytes from each word, which start at those places in them.
SHARED_FUNCTION int select_pairs(int first, int second) {
  return select_bytes(first, first + 1, 4 + second, 5 + second);
}
SHARED_FUNCTION int select_low_halves() { return select_pairs(0, 0); }
SHARED_FUNCTION int select_high_halves() { return select_pairs(2, 2); }
/// The bytes of one half of both words, in turn.
SHARED_FUNCTION int select_interleaved(int which_half) {
  return select_bytes(2 * which_half, 4 + 2 * which_half, 1 + 2 * which_half, 5 + 2 * which_half);
}
/// One byte of both words, in the low half.
SHARED_FUNCTION int select_from_both(int byte) { return select_bytes(byte, 4 + byte, 0, 0); }
/// The lowest byte of both the first word's halves, in the low half.
SHARED_FUNCTION int select_narrowed() { return select_bytes(0, 2, 0, 0); }

// These fill up with the second word's lowest byte, which is often 0.

SHARED_FUNCTION int select_alone(int byte) { return select_bytes(byte, 4, 4, 4); }
/// Two bytes, in a half each.
SHARED_FUNCTION int select_widened(int low, int high) { return select_bytes(low, 4, high, 4); }

// These make a float of a whole number, under the sign and exponent in the second word's highest byte.

SHARED_FUNCTION int select_byte_as_float(int byte) { return select_bytes(byte, 4, 4, 7); }
SHARED_FUNCTION int select_half_as_float(int which_half) {
  return select_bytes(2 * which_half, 2 * which_half + 1, 4, 7);
}
/// With eight bits of fraction.
SHARED_FUNCTION int select_byte_as_fixed_point(int byte) { return select_bytes(4, byte, 4, 7); }

/// The second word's first `kept` bytes, and then the last of them again, or the first word's last if there are none.
SHARED_FUNCTION int select_continued(int kept) {
  const int repeated = SHARED_CAST(int, ~0U << 4 * kept);
  return (select_bytes(4, 5, 6, 7) & ~repeated) | (select_repeated(3 + kept) & repeated);
}

/// The same for a word of two 16-bit pixels, of which `kept` stay.
SHARED_FUNCTION int select_continued_halves(int kept) {
  const int first = kept > 0 ? 4 : 2;
  const int second = 2 + 2 * kept;
  return select_bytes(first, first + 1, second, second + 1);
}

/// The second word's first pixel in every place, where a word holds `each` of them.
SHARED_FUNCTION int select_first_repeated(int each) {
  return each == 2 ? select_continued_halves(1) : select_repeated(4);
}

SHARED_END
