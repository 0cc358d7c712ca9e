DEFINE_COEFFICIENT(coefficient, float, CAPPED_RATIO)

// Float sums of more terms than a work-item finds in so many columns would lose precision.
#define PIECE_COLS (64 * GROUP)

kernel void take_first_pivots(global const float* j, Layout region, global Diffusion* diffusions) {
  diffusions[own_frame_index()].mean = j[at(own_frame(region), 0, 0)];
}

kernel void sum_rows(global const float* j, Layout region_batch, global const Diffusion* diffusions,
                     global float2* partial_sums) {
  local float2 sums[GROUP];
  const Layout region = own_frame(region_batch);
  const float pivot = diffusions[own_frame_index()].mean;
  float4 own = 0;
  for (int y = get_group_id(0); y < region.rows; y += get_num_groups(0)) {
    for (int first = 0; first < region.cols; first += PIECE_COLS) {
      float2 piece = 0;
      FOR_OWN(x, min(PIECE_COLS, region.cols - first)) {
        const float offset = j[at(region, y, first + x)] - pivot;
        piece += (float2)(offset, offset * offset);
      }
      own = add_to_long_sum(own, piece);
    }
  }
  const float2 total = sum_group(own.lo, sums);
  if (get_local_id(0) == 0) partial_sums[own_frame_index() * get_num_groups(0) + get_group_id(0)] = total;
}

kernel void finish_sums(global const float2* partial_sums, uint groups, float pixels, float lambda,
                        global Diffusion* diffusions) {
  local float2 sums[GROUP];
  const size_t frame = own_frame_index();
  const float2 total = sum_list(partial_sums + frame * groups, groups, sums);
  if (get_local_id(0) == 0) diffusions[frame] = diffusion_from(total, pixels, diffusions[frame].mean, lambda);
}

kernel void find_coefficients(global const float* j, Layout from_batch, global float* c, Layout to_batch,
                              global const Diffusion* diffusions) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  c[at(to, y, x)] = coefficient(diffusions[own_frame_index()], j[at(from, y, x)], j[nearest(from, y - 1, x)],
                                j[nearest(from, y + 1, x)], j[nearest(from, y, x - 1)], j[nearest(from, y, x + 1)]);
}

kernel void update(global const float* j, Layout from_batch, global const float* c, Layout cs_batch, global float* next,
                   Layout to_batch, global const Diffusion* diffusions) {
  const Layout from = own_frame(from_batch), cs = own_frame(cs_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  const float centre = j[at(from, y, x)];
  next[at(to, y, x)] =
      centre + diffusions[own_frame_index()].step * (c[at(cs, y, x)] * (j[nearest(from, y - 1, x)] - centre) +
                                                     c[nearest(cs, y + 1, x)] * (j[nearest(from, y + 1, x)] - centre) +
                                                     c[at(cs, y, x)] * (j[nearest(from, y, x - 1)] - centre) +
                                                     c[nearest(cs, y, x + 1)] * (j[nearest(from, y, x + 1)] - centre));
}
