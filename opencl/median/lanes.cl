// Between rows of words and the registers of a GPU's networks. A register holds a float's key, or two integer pixels
// that are half a strip apart.

#define EACH (4 / SAMPLE_BYTES)
#define WORDS (EACH == 4 ? COLUMNS / 2 : COLUMNS)
#define MARGIN ((REACH + EACH - 1) / EACH)
#define ROW_WORDS (WORDS + 2 * MARGIN)

// Pixel `first` of a row, and if there is room the one COLUMNS further on.
INLINE Lanes lanes_at(const uint* row, int first) {
  if (EACH == 1) return key_of_float(row[first]);
  if (EACH == 2) return permute(row[first / 2], row[(first + COLUMNS) / 2], select_pairs(first % 2 * 2, first % 2 * 2));
  // Two neighbours share the first permutation.
  const int left = first & ~1;
  const int right = left + COLUMNS;
  const uint two_pairs = permute(row[left / 4], row[right / 4], select_pairs(left % 4, right % 4));
  return permute(two_pairs, 0, select_widened(first % 2, first % 2 + 2));
}

INLINE void unpack_rows(const uint* words, int rows, Lanes* lanes) {
#pragma unroll
  for (int i = 0; i < rows * ROW_INPUTS; ++i)
    lanes[i] = lanes_at(words + i / ROW_INPUTS * ROW_WORDS, MARGIN * EACH - REACH + i % ROW_INPUTS);
}

INLINE uint4 pack_row(const Lanes* medians) {
#define FLOAT(i) float_of_key(medians[(i) % COLUMNS])
  if (EACH == 1) return (uint4)(FLOAT(0), FLOAT(1), FLOAT(2), FLOAT(3));
// Each of these has 16 bits for the strip's left half, and 16 for its right.
#define HALVES(i) (EACH == 2 ? medians[i] : medians[2 * (i)] + 256 * medians[2 * (i) + 1])
  uint words[4] = {HALVES(0), 0, 0, 0};
#pragma unroll
  for (int i = 0; i < WORDS / 2; ++i) {
    words[i] = permute(HALVES(2 * i), HALVES(2 * i + 1), select_low_halves());
    words[i + WORDS / 2] = permute(HALVES(2 * i), HALVES(2 * i + 1), select_high_halves());
  }
  return (uint4)(words[0], words[1], words[2], words[3]);
}
