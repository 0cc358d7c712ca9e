// One launch an iteration. A work-item owns strips, and rolls down each with three rows in registers (see cpu.cl and
// gpu.cl). It recomputes the coefficients that it needs from its neighbours, and sums the next iteration's statistics
// as it writes, so a pixel is read once and written once. Each group leaves one pair of sums, and every group of the
// next launch adds up its frame's for itself. Large batches are bound by memory, and small ones by the launches.
//
// ALIGNED is about the output image. The spare one is always aligned.

// The number of the first strip of each turn of this group. Its work-items take that and the following ones.
#define FOR_OWN_TURNS(first, job)                                                                                    \
  for (uint first = get_group_id(0) * job.run; first < min((uint)(get_group_id(0) + 1) * job.run, job.strips.count); \
       first += GROUP)

// A frame has two generations of sums. Each is one pair for each group, and then their pivot.
INLINE global float2* generation_of(global float2* generations, int parity) {
  return generations + (2 * own_frame_index() + parity) * (get_num_groups(0) + 1);
}

INLINE void leave_sums(float2 own, float pivot, global float2* generation, local float2* shared) {
  const float2 total = sum_group(own, shared);
  if (get_local_id(0) == 0) generation[get_group_id(0)] = total;
  if (get_global_id(0) == 0) generation[get_num_groups(0)] = pivot;
}

// The mean of a sample of the region: a pivot that is near the true mean, and exact if the region is constant.
INLINE float sample_mean(global const float* j, Layout image, SradJob job, local float2* shared) {
  const int side = 16;
  const float first = j[at(image, job.top, job.left)];
  float sum = 0;
  FOR_OWN(i, side * side) {
    const int y = job.top + (job.bottom - job.top + 1) * (i / side) / side;
    sum += j[at(image, y, job.left + (job.right - job.left + 1) * (i % side) / side)] - first;
  }
  return first + sum_group(sum, shared).x / (side * side);
}

kernel void first_sums(global const float* j, Layout image_batch, SradJob job, global float2* generations) {
  local float2 shared[2][GROUP];
  const Layout image = own_frame(image_batch);
  const float pivot = sample_mean(j, image, job, shared[0]);
  float4 sums = 0;
  FOR_OWN_TURNS(first, job) {
    const Pixel corner = corner_of(job.strips, first + get_local_id(0));
    if (corner.x > job.right || corner.x + WIDTH <= job.left) continue;
    const int end = min(corner.y + job.strips.rows, job.bottom + 1);
    sums = add_to_long_sum(sums, sum_strip(j, image, job, max(corner.y, job.top), end, corner.x, pivot));
  }
  leave_sums(sums.lo, pivot, generation_of(generations, 0), shared[1]);
}

// Parity 0 goes from the output image to the spare one, and 1 back.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void iterate(global const float* restrict j,
                                                                       Layout from_batch, global float* restrict next,
                                                                       Layout to_batch, SradJob job,
                                                                       global float2* generations, int parity) {
  local float2 shared[2][GROUP];
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const uint groups = get_num_groups(0);
  global const float2* last = generation_of(generations, parity);
  const Diffusion diffusion = diffusion_from(sum_list(last, groups, shared[0]), job.pixels, last[groups].x, job.lambda);
  float4 sums = 0;
  FOR_OWN_TURNS(first, job) {
    const Pixel corner = corner_of(job.strips, first + get_local_id(0));
    sums = add_to_long_sum(sums, IS_CPU || ALIGNED || parity == 0
                                     ? diffuse_strip(j, from, ALIGNED, next, to, true, job, corner, diffusion)
                                     : diffuse_strip(j, from, true, next, to, false, job, corner, diffusion));
  }
  leave_sums(sums.lo, diffusion.mean, generation_of(generations, 1 - parity), shared[1]);
}
