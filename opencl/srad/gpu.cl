// Strips for a GPU, four columns wide, with BATCH rows in flight. Prefetches run AHEAD batches early. See tuned.cl.

#include "opencl/srad/fluxes.cl"

#define WIDTH SRAD_STRIP_COLS
#define ROW SRAD_ROW

// For the middle one of three rows.
INLINE void fluxes_in(const uint* words, Diffusion diffusion, float4* north, float4* sideways) {
  float rows[3 * ROW], fluxes[2 * WIDTH];
#pragma unroll
  for (int i = 0; i < 3 * ROW; ++i) rows[i] = as_float(words[i]);
  find_fluxes(rows, rows + ROW, rows + 2 * ROW, diffusion, fluxes, fluxes + WIDTH);
  *north = (float4)(fluxes[0], fluxes[1], fluxes[2], fluxes[3]);
  *sideways = (float4)(fluxes[4], fluxes[5], fluxes[6], fluxes[7]);
}

INLINE float4 floats_in(const uint* words) { return as_float4((uint4)(words[0], words[1], words[2], words[3])); }

// `sums` goes column by column, so that a pixel needs no test of its own.
INLINE void add_row(float8* sums, SradJob job, int y, float4 offsets) {
  if (y >= job.top && y <= job.bottom) sums->lo += offsets, sums->hi += offsets * offsets;
}

// Over the columns that lie in the region, for a strip that starts at `x`.
INLINE float2 total_of(float8 sums, SradJob job, int x) {
  const int8 columns = x + (int8)(0, 1, 2, 3, 0, 1, 2, 3);
  sums = columns >= job.left && columns <= job.right ? sums : 0;
  const float4 twos = sums.even + sums.odd;
  return twos.even + twos.odd;
}

// All the lanes of a warp go through the same rows, as store_pixels() needs. Those outside the frame store nothing.
INLINE float2 diffuse_strip(global const float* j, Layout from, bool from_aligned, global float* next, Layout to,
                            bool to_aligned, SradJob job, Pixel corner, Diffusion diffusion) {
  const bool is_inside = contains(from, corner.y, corner.x);
  if (to_aligned && !is_inside) return 0;
  Window window;
  open_window(&window, j, from, is_inside ? corner.x : 0, 1, WIDTH, 2, 1, from_aligned);
  uint rows[(BATCH + 2) * ROW];
  float4 north, sideways;
  uint* last_three = rows + (BATCH - 1) * ROW;
  load_replicated(&window, corner.y - 1, 3, 1, last_three);
  fluxes_in(last_three, diffusion, &north, &sideways);

  float8 sums = 0;
  const int end = is_inside ? min(corner.y + job.strips.rows, from.rows) : 0;
  for (int top = corner.y; top < (to_aligned ? end : corner.y + job.strips.rows); top += BATCH) {
    if (AHEAD > 0 && top + AHEAD * BATCH < end) prefetch_rows(&window, top + 2 + AHEAD * BATCH, BATCH, 1);
#pragma unroll
    for (int i = 0; i < 2 * ROW; ++i) rows[i] = rows[BATCH * ROW + i];
    load_replicated(&window, top + 2, BATCH, 1, rows + 2 * ROW);
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
      const float4 gain = north + sideways;
      fluxes_in(rows + i * ROW, diffusion, &north, &sideways);
      const float4 updated = floats_in(rows + i * ROW + 1) + diffusion.step * (gain - north);
      store_pixels(next, to, top + i, corner.x, as_uint4(updated), WIDTH, 1, to_aligned, top + i < end);
      if (top + i < end) add_row(&sums, job, top + i, updated - diffusion.mean);
    }
  }
  return total_of(sums, job, corner.x);
}

INLINE float2 sum_strip(global const float* j, Layout image, SradJob job, int top, int end, int x, float pivot) {
  Window window;
  open_window(&window, j, image, x, 0, WIDTH, 0, 1, ALIGNED);
  float8 sums = 0;
  for (int y = top; y < end; y += 4) {
    uint rows[4 * WIDTH];
    load_rows(&window, y, 4, 1, rows);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (y + i < end) add_row(&sums, job, y + i, floats_in(rows + i * WIDTH) - pivot);
    }
  }
  return total_of(sums, job, x);
}
