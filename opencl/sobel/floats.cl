// The filter for gpu.cl, in floats that the pixels enter with no conversion.

// Pixel `index` of a row's six words, as 2^15 + level. Only differences are used.
INLINE float level_at(const uint* words, int index) {
  return as_float(permute(words[(index + 4) / 4], 0x47000000, select_byte_as_fixed_point((index + 4) % 4)));
}

// Adding 1/2 to the sum of squares keeps its root at least 0.0009 from any whole number up to 255, far more than the
// error of the root.
INLINE uint magnitude(float gx, float gy) { return (uint)sqrt(fmin(gx * gx + (gy * gy + 0.5f), 255 * 255 + 0.5f)); }

INLINE uint four_levels(const uint* above, const uint* here, const uint* below, int first) {
  uint levels[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int x = first + i;
#define ACROSS(row) (level_at(row, x + 1) - level_at(row, x - 1))
#define DOWN(column) (level_at(below, column) - level_at(above, column))
    levels[i] = magnitude(ACROSS(above) + ACROSS(below) + 2 * ACROSS(here), DOWN(x - 1) + DOWN(x + 1) + 2 * DOWN(x));
  }
  return pack_bytes(levels[0], levels[1], levels[2], levels[3], 0);
}

INLINE uint4 levels_of(const uint* above, const uint* here, const uint* below) {
#define FOUR(first) four_levels(above, here, below, first)
  return (uint4)(FOUR(0), FOUR(4), FOUR(8), FOUR(12));
}
