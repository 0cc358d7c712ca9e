kernel void bilateral(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch,
                      Falloff falloff) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  const float centre = in[at(from, y, x)];
  float weights = 0;
  float pull = 0;
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
      if (!is_in_disc(dy, dx)) continue;
      const float difference = finite_difference(in[nearest(from, y + dy, x + dx)], centre);
      const float scaled = difference * falloff.scale;
      const float weight = exp2(falloff.spatial * (dy * dy + dx * dx) - scaled * scaled);
      weights += weight;
      pull += weight * difference;
    }
  }
  out[at(to, y, x)] = centre + pull / weights + (SAMPLE_IS_F32 ? 0 : 0.5f);
}
