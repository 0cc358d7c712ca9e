// Selects the bytes of 16 from column `x` that are in a frame's first or last column, or beyond. It has `cols` from
// there.
INLINE uint4 outer_columns(int x, int cols) {
  const int last = cols - 1;
  return (uint4)(bytes_from(last) | (x == 0 ? 255 : 0), bytes_from(last - 4), bytes_from(last - 8),
                 bytes_from(last - 12));
}
