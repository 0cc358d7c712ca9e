// The filter for gpu.cl on NVIDIA's GPUs, two pixels to an instruction.

// The output level, in the low byte, from sums over 256. The 1/2 is as in floats.cl. A scale just under 256 makes a
// saturated root 255.
INLINE uint magnitude(float gx, float gy) {
  float level;
  asm("{ .reg .f32 r; fma.rn.sat.f32 r, %1, %1, %2; sqrt.approx.ftz.f32 r, r; fma.rz.f32 %0, r, %3, 0f4B000000; }"
      : "=f"(level)
      : "f"(gx), "f"(fma(gy, gy, 0.5f / 65536)), "f"(255.9998f));
  return as_uint(level);
}

INLINE uint4 levels_of(const uint* above, const uint* here, const uint* below) {
  uint levels[16];
#pragma unroll
  for (int x = 0; x < 8; ++x) {
#define ACROSS(row) minus(pair_at(row, x + 1, IN_256THS), pair_at(row, x - 1, IN_256THS))
#define DOWN(column) minus(pair_at(below, column, IN_256THS), pair_at(above, column, IN_256THS))
    const float2 gx = floats_of(smooth(ACROSS(above), ACROSS(here), ACROSS(below)));
    const float2 gy = floats_of(smooth(DOWN(x - 1), DOWN(x), DOWN(x + 1)));
    levels[x] = magnitude(gx.x, gy.x);
    levels[x + 8] = magnitude(gx.y, gy.y);
  }
#define FOUR(first) pack_bytes(levels[first], levels[first + 1], levels[first + 2], levels[first + 3], 0)
  return (uint4)(FOUR(0), FOUR(4), FOUR(8), FOUR(12));
}
