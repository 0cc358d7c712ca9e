kernel void blur_across(global const Sample* in, Layout from_batch, global float* across, Layout to_batch,
                        constant float* weights, int radius, int factor) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(to, y, x)) return;
  float sum = 0;
  for (int i = -radius; i <= radius; ++i) sum += weights[radius + i] * in[nearest(from, y, factor * x + i)];
  across[at(to, y, x)] = sum;
}

kernel void blur_down(global const float* across, Layout from_batch, global Sample* out, Layout to_batch,
                      constant float* weights, int radius, int factor) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(to, y, x)) return;
  float sum = 0;
  for (int i = -radius; i <= radius; ++i) sum += weights[radius + i] * across[nearest(from, factor * y + i, x)];
  out[at(to, y, x)] = blurred_sample(sum);
}
