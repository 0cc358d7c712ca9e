DEFINE_COEFFICIENT(coefficient, float, DIVIDE)

kernel void take_first_pivot(global const float* j, Layout region, global Diffusion* diffusion) {
  diffusion->mean = j[at(region, 0, 0)];
}

kernel void sum_rows(global const float* j, Layout region, global const Diffusion* diffusion,
                     global float2* partial_sums) {
  local float2 sums[GROUP];
  const float pivot = diffusion->mean;
  float2 own = 0;
  for (int y = get_group_id(0); y < region.rows; y += get_num_groups(0)) {
    for (int x = get_local_id(0); x < region.cols; x += GROUP) {
      const float offset = j[at(region, y, x)] - pivot;
      own += (float2)(offset, offset * offset);
    }
  }
  own = sum_group(own, sums);
  if (get_local_id(0) == 0) partial_sums[get_group_id(0)] = own;
}

kernel void finish_sums(global const float2* partial_sums, uint groups, float pixels, float lambda,
                        global Diffusion* diffusion) {
  local float2 sums[GROUP];
  const float2 total = sum_list(partial_sums, groups, sums);
  if (get_local_id(0) == 0) *diffusion = diffusion_from(total, pixels, diffusion->mean, lambda);
}

kernel void find_coefficients(global const float* j, Layout from, global float* c, Layout to,
                              global const Diffusion* diffusion) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  c[at(to, y, x)] = coefficient(*diffusion, j[at(from, y, x)], j[nearest(from, y - 1, x)], j[nearest(from, y + 1, x)],
                                j[nearest(from, y, x - 1)], j[nearest(from, y, x + 1)]);
}

kernel void update(global const float* j, Layout from, global const float* c, Layout cs, global float* next, Layout to,
                   global const Diffusion* diffusion) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  const float centre = j[at(from, y, x)];
  next[at(to, y, x)] = centre + diffusion->step * (c[at(cs, y, x)] * (j[nearest(from, y - 1, x)] - centre) +
                                                   c[nearest(cs, y + 1, x)] * (j[nearest(from, y + 1, x)] - centre) +
                                                   c[at(cs, y, x)] * (j[nearest(from, y, x - 1)] - centre) +
                                                   c[nearest(cs, y, x + 1)] * (j[nearest(from, y, x + 1)] - centre));
}
