// What both variants use. APERTURE is 3, 5 or 7, or 0 where the caller supplies the gradients. L2 chooses the norm.

#define RADIUS (APERTURE / 2)

// The filter's taps, from the left or the top. They fold to constants in unrolled loops.
INLINE int smoothing_tap(int i) {
  const int taps[3][7] = {{1, 2, 1}, {1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
  return taps[APERTURE == 0 ? 0 : RADIUS - 1][i];
}

INLINE int derivative_tap(int i) {
  const int taps[3][7] = {{-1, 0, 1}, {-1, -2, 0, 2, 1}, {-1, -4, -5, 0, 5, 4, 1}};
  return taps[APERTURE == 0 ? 0 : RADIUS - 1][i];
}

// At aperture 7 the sum is divided by 16, rounding half to even, so that it fits 16 bits.
#if APERTURE == 7
#define SCALED(sum) (((sum) + 7 + ((sum) >> 4 & 1)) >> 4)
#else
#define SCALED(sum) (sum)
#endif

INLINE uint magnitude(int gx, int gy) { return L2 ? (uint)(gx * gx) + (uint)(gy * gy) : abs(gx) + abs(gy); }

// tan(22.5 degrees) and tan(67.5 degrees), in 32768ths.
#define SHALLOW 13573u
#define STEEP 79109u

// Whether here[0] is a maximum along the gradient. The pointers are to the middle of three magnitudes.
INLINE bool is_local_maximum(int gx, int gy, const uint* above, const uint* here, const uint* below) {
  const bool horizontal = abs(gy) << 15 < SHALLOW * abs(gx);
  const bool vertical = abs(gy) << 15 > STEEP * abs(gx);
  const bool falling = (gx ^ gy) >= 0;
  const uint diagonal_before = falling ? above[-1] : above[1];
  const uint diagonal_after = falling ? below[1] : below[-1];
  const uint straight_before = horizontal ? here[-1] : above[0];
  const uint straight_after = horizontal ? here[1] : below[0];
  // A tie with the second neighbour is allowed, except on a diagonal.
  const bool straight = horizontal | vertical;
  return (here[0] > (straight ? straight_before : diagonal_before)) &
         (here[0] >= (straight ? straight_after : diagonal_after + 1));
}
