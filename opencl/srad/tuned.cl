// One launch an iteration. A work-item owns strips one vector wide, and rolls down each with three rows in registers.
// It recomputes the coefficients that it needs from its neighbours, and sums the next iteration's statistics as it
// writes, so a pixel is read once and written once. Each group leaves one pair of sums, and every group of the next
// launch adds them all up for itself. Large images are bound by memory, and small ones by the launches.

#if IS_CPU
#define WIDTH 16
typedef float16 Vector;
#define load_vector(from) LOAD_VECTOR(Vector, from)
#define store_vector(values, to) STORE_VECTOR(Vector, values, to)
#define LANES LANE_NUMBERS
#define LAST(v) (v).sf
#define SHIFT_IN_FIRST(first, v) (Vector)(first, (v).s012, (v).s3456, (v).s789abcde)
#define SHIFT_IN_LAST(v, last) (Vector)((v).s12345678, (v).s9abc, (v).sdef, last)
#else
#define WIDTH 4
typedef float4 Vector;
#define load_vector(from) vload4(0, from)
#define store_vector(values, to) vstore4(values, 0, to)
#define LANES (int4)(0, 1, 2, 3)
#define LAST(v) (v).s3
#define SHIFT_IN_FIRST(first, v) (Vector)(first, (v).s012)
#define SHIFT_IN_LAST(v, last) (Vector)((v).s123, last)
#endif

// The standard leaves native_divide's accuracy open. NVIDIA's is good to 2 ulp.
#if HAS_PTX
#define QUICK_DIVIDE native_divide
#else
#define QUICK_DIVIDE DIVIDE
#endif

DEFINE_COEFFICIENT(coefficient, float, QUICK_DIVIDE)
DEFINE_COEFFICIENT(coefficients, Vector, QUICK_DIVIDE)

// The same in every launch. It matches Job in tuned.cpp.
typedef struct {
  Strips strips;
  int top, bottom, left, right;  // the region, inclusive
  uint run;                      // how many consecutive strips a group takes at a time
  float pixels;
  float lambda;
} Job;

// A strip's columns, one to the west and two to the east.
typedef struct {
  Vector body;
  float west, east, far_east;
} Row;

INLINE Vector load_body(global const float* row, Layout image, int x, bool whole) {
  if (whole) return IS_CPU ? load_vector(row + x) : *(global const Vector*)(row + x);
  float values[WIDTH];
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) values[i] = row[nearest_col(image, x + i)];
  return load_vector(values);
}

INLINE bool is_whole(Layout image, int x) { return (IS_CPU || image.aligned) && x + WIDTH <= image.cols; }

// A GPU loads a row's last, partial strip whole too, and mends it: a second path would double its warp's time.
INLINE bool loads_whole(Layout image, int x) { return IS_CPU ? is_whole(image, x) : image.aligned; }

INLINE Row load_row(global const float* j, Layout image, int y, int x, bool whole) {
  global const float* row = j + nearest_row(image, y);
  const Vector body = load_body(row, image, x, whole);
  const float east = row[nearest_col(image, x + WIDTH)];
  return (Row){IS_CPU ? body : (x + LANES < image.cols ? body : east), row[nearest_col(image, x - 1)], east,
               row[nearest_col(image, x + WIDTH + 1)]};
}

INLINE void store_body(global float* j, Layout image, int y, int x, Vector body) {
  global float* to = j + at(image, y, x);
  if (!is_whole(image, x)) {
    float values[WIDTH];
    store_vector(body, values);
#pragma unroll
    for (int i = 0; i < WIDTH; ++i) {
      if (x + i < image.cols) to[i] = values[i];
    }
  } else if (IS_CPU) {
    store_vector(body, to);
  } else {
    *(global Vector*)to = body;
  }
}

// What a pixel takes from its northern and western neighbours, c (neighbour - pixel), those neighbours lose.
typedef struct {
  Vector north;
  Vector sideways;  // gained from the west, less lost to the east
} Fluxes;

INLINE Fluxes fluxes_of(Row above, Row here, Row below, Diffusion diffusion) {
  const Vector west = SHIFT_IN_FIRST(here.west, here.body);
  const Vector c =
      coefficients(diffusion, here.body, above.body, below.body, west, SHIFT_IN_LAST(here.body, here.east));
  const float c_beyond = coefficient(diffusion, here.east, above.east, below.east, LAST(here.body), here.far_east);
  const Vector gained = c * (west - here.body);
  return (Fluxes){c * (above.body - here.body),
                  gained - SHIFT_IN_LAST(gained, c_beyond * (LAST(here.body) - here.east))};
}

typedef struct {
  Vector sum;
  Vector squares;
} Sums;

INLINE void add_if_in_region(Sums* sums, Job job, int y, int x, Vector values, float pivot) {
  if (y < job.top || y > job.bottom) return;
  const Vector offsets = x + LANES >= job.left && x + LANES <= job.right ? values - pivot : 0;
  sums->sum += offsets;
  sums->squares += offsets * offsets;
}

INLINE float2 add_lanes(Sums sums) {
  float each[2 * WIDTH];
  store_vector(sums.sum, each);
  store_vector(sums.squares, each + WIDTH);
  float2 total = 0;
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) total += (float2)(each[i], each[WIDTH + i]);
  return total;
}

INLINE void diffuse_strip(global const float* j, Layout from, global float* next, Layout to, Job job, int2 corner,
                          Diffusion diffusion, bool whole, Sums* sums) {
  const int x = corner.x;
  Row here = load_row(j, from, corner.y, x, whole);
  Row below = load_row(j, from, corner.y + 1, x, whole);
  Fluxes own = fluxes_of(load_row(j, from, corner.y - 1, x, whole), here, below, diffusion);

  const int end = min(corner.y + job.strips.rows, from.rows);
  for (int top = corner.y; top < end; top += BATCH) {
    Row rows[BATCH];
#if !IS_CPU
    if (top + BATCH < end) {
#pragma unroll
      for (int i = 0; i < BATCH; ++i)
        prefetch_line((global const uchar*)(j + nearest_row(from, top + 2 + BATCH + i) + x));
    }
#endif
#pragma unroll
    for (int i = 0; i < BATCH; ++i) rows[i] = load_row(j, from, top + 2 + i, x, whole);
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
      const Fluxes southern = fluxes_of(here, below, rows[i], diffusion);
      const Vector updated = here.body + diffusion.step * (own.north - southern.north + own.sideways);
      if (top + i < end) {
        store_body(next, to, top + i, x, updated);
        add_if_in_region(sums, job, top + i, x, updated, diffusion.mean);
      }
      own = southern;
      here = below;
      below = rows[i];
    }
  }
}

// The corner of this work-item's strip number `turn`. After its last strip, the row is negative.
INLINE int2 own_corner(Job job, uint turn) {
  const uint length = IS_CPU ? job.run : GROUP;  // a constant spares a GPU its slow divisions
  const uint run = turn / (length / GROUP) * get_num_groups(0) + get_group_id(0);
  if (run * length >= job.strips.count) return (int2)(0, -1);
  return corner_of(job.strips, run * length + turn % (length / GROUP) * GROUP + get_local_id(0));
}

// A generation of sums is one pair for each group, and then their pivot.
INLINE void leave_sums(Sums own, float pivot, global float2* generation, local float2* shared) {
  const float2 total = sum_group(add_lanes(own), shared);
  if (get_local_id(0) == 0) generation[get_group_id(0)] = total;
  if (get_global_id(0) == 0) generation[get_num_groups(0)] = pivot;
}

// The mean of a sample of the region: a pivot that is near the true mean, and exact if the region is constant.
INLINE float sample_mean(global const float* j, Layout image, Job job, local float2* shared) {
  const int side = 16;
  const float first = j[at(image, job.top, job.left)];
  float sum = 0;
  for (int i = get_local_id(0); i < side * side; i += GROUP) {
    const int y = job.top + (job.bottom - job.top + 1) * (i / side) / side;
    sum += j[at(image, y, job.left + (job.right - job.left + 1) * (i % side) / side)] - first;
  }
  return first + sum_group(sum, shared).x / (side * side);
}

kernel void first_sums(global const float* j, Layout image, Job job, global float2* generation) {
  local float2 shared[2][GROUP];
  const float pivot = sample_mean(j, image, job, shared[0]);
  Sums sums = {(Vector)0, (Vector)0};
  int2 corner;
  for (uint turn = 0; (corner = own_corner(job, turn)).y >= 0; ++turn) {
    if (corner.x > job.right || corner.x + WIDTH <= job.left) continue;
    for (int y = max(corner.y, job.top); y < min(corner.y + job.strips.rows, job.bottom + 1); ++y) {
      const Vector values = load_body(j + at(image, y, 0), image, corner.x, is_whole(image, corner.x));
      add_if_in_region(&sums, job, y, corner.x, values, pivot);
    }
  }
  leave_sums(sums, pivot, generation, shared[1]);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void iterate(global const float* restrict j, Layout from,
                                                                       global float* restrict next, Layout to, Job job,
                                                                       global float2* generations, int parity) {
  local float2 shared[2][GROUP];
  const uint groups = get_num_groups(0);
  global const float2* last_generation = generations + parity * (groups + 1);
  const Diffusion diffusion =
      diffusion_from(sum_list(last_generation, groups, shared[0]), job.pixels, last_generation[groups].x, job.lambda);
  Sums sums = {(Vector)0, (Vector)0};
  int2 corner;
  for (uint turn = 0; (corner = own_corner(job, turn)).y >= 0; ++turn) {
    if (!contains(from, corner.y, corner.x)) continue;
    if (loads_whole(from, corner.x)) {
      diffuse_strip(j, from, next, to, job, corner, diffusion, true, &sums);
    } else {
      diffuse_strip(j, from, next, to, job, corner, diffusion, false, &sums);
    }
  }
  leave_sums(sums, diffusion.mean, generations + (1 - parity) * (groups + 1), shared[1]);
}
