// Strips for a CPU, one vector wide. See tuned.cl.

#define WIDTH 16

DEFINE_COEFFICIENT(coefficient, float, CAPPED_RATIO)
DEFINE_COEFFICIENT(coefficients, float16, CAPPED_RATIO)

// The pixel to the west of a strip, and the two to its east.
INLINE float4 load_beside(global const float* row, Layout image, int x) {
  return (float4)(row[nearest_col(image, x - 1)], row[nearest_col(image, x + WIDTH)],
                  row[nearest_col(image, x + WIDTH + 1)], 0);
}

// What a pixel takes from its northern and western neighbours, c (neighbour - pixel), those neighbours lose. `rows` and
// `beside` hold three rows, of which this is for the middle one. `sideways` is the gain from the west, less the loss to
// the east.
INLINE void find_fluxes(const float16* rows, const float4* beside, Diffusion diffusion, float16* north,
                        float16* sideways) {
  const float16 here = rows[1];
  const float16 west = (float16)(beside[1].x, here.s012, here.s3456, here.s789abcde);
  const float16 east = (float16)(here.s12345678, here.s9abc, here.sdef, beside[1].y);
  const float16 c = coefficients(diffusion, here, rows[0], rows[2], west, east);
  const float c_beyond = coefficient(diffusion, beside[1].y, beside[0].y, beside[2].y, here.sf, beside[1].z);
  const float16 gained = c * (west - here);
  *north = c * (rows[0] - here);
  *sideways = gained - (float16)(gained.s12345678, gained.s9abc, gained.sdef, c_beyond * (here.sf - beside[1].y));
}

INLINE void add_row(float16* sums, SradJob job, int y, float16 offsets) {
  if (y < job.top || y > job.bottom) return;
  sums[0] += offsets;
  sums[1] += offsets * offsets;
}

// Over the columns that lie in the region, for a strip that starts at `x`.
INLINE float2 total_of(const float16* sums, SradJob job, int x) {
  const int16 is_inside = x + LANE_NUMBERS >= job.left && x + LANE_NUMBERS <= job.right;
  const float16 first = is_inside ? sums[0] : 0;
  const float16 second = is_inside ? sums[1] : 0;
  const float16 eights = (float16)(first.lo + first.hi, second.lo + second.hi);
  const float8 fours = eights.even + eights.odd;
  const float4 twos = fours.even + fours.odd;
  return twos.even + twos.odd;
}

// Drops the first of the three rows, and appends row y.
INLINE void take_row(global const float* j, Layout image, int y, int x, bool is_whole, float16* rows, float4* beside) {
  global const float* row = j + nearest_row(image, y);
  rows[0] = rows[1], rows[1] = rows[2],
  rows[2] = is_whole ? load16(row + x) : LOAD_REPLICATED(float, row, x, image.cols);
  beside[0] = beside[1], beside[1] = beside[2], beside[2] = load_beside(row, image, x);
}

INLINE float2 diffuse_rows(global const float* j, Layout from, global float* next, Layout to, SradJob job, Pixel corner,
                           Diffusion diffusion, bool is_whole) {
  float16 rows[3], sums[2], north, sideways;
  float4 beside[3];
  rows[1] = rows[2] = sums[0] = sums[1] = 0, beside[1] = beside[2] = 0;
#pragma unroll
  for (int i = -1; i <= 1; ++i) take_row(j, from, corner.y + i, corner.x, is_whole, rows, beside);
  find_fluxes(rows, beside, diffusion, &north, &sideways);
  for (int y = corner.y; y < min(corner.y + job.strips.rows, from.rows); ++y) {
    const float16 gain = north + sideways;
    take_row(j, from, y + 2, corner.x, is_whole, rows, beside);
    find_fluxes(rows, beside, diffusion, &north, &sideways);
    const float16 updated = rows[0] + diffusion.step * (gain - north);
    STORE_FIRST(float, updated, next + at(to, y, corner.x), is_whole ? WIDTH : to.cols - corner.x);
    add_row(sums, job, y, updated - diffusion.mean);
  }
  return total_of(sums, job, corner.x);
}

INLINE float2 diffuse_strip(global const float* j, Layout from, bool from_aligned, global float* next, Layout to,
                            bool to_aligned, SradJob job, Pixel corner, Diffusion diffusion) {
  if (!contains(from, corner.y, corner.x)) return 0;
  return corner.x + WIDTH <= from.cols ? diffuse_rows(j, from, next, to, job, corner, diffusion, true)
                                       : diffuse_rows(j, from, next, to, job, corner, diffusion, false);
}

INLINE float2 sum_strip(global const float* j, Layout image, SradJob job, int top, int end, int x, float pivot) {
  float16 sums[2];
  sums[0] = sums[1] = 0;
  for (int y = top; y < end; ++y)
    add_row(sums, job, y, LOAD_REPLICATED(float, j + at(image, y, 0), x, image.cols) - pivot);
  return total_of(sums, job, x);
}
