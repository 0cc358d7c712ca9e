// The kernel that writes the 32-bit image. Each work-item finds the labels of its word's runs. On a GPU, the group then
// writes its words together, four pixels to a work-item.

INLINE uint label_of(Parents parents, global const uint* roots, global const uint* totals, uint node) {
  while (*parent_of(parents, node) != node) node = *parent_of(parents, node);
  return totals[node / RUNS / GROUP] + roots_up_to(roots[node / RUNS], node);
}

kernel void write_labels(LabelWords words, global const uint* all_pixels, global const uint* roots, global uint* nodes,
                         global const uint* totals, global uint* out, Layout to_batch) {
  local uint labels[GROUP * (1 + RUNS)];
  const Quotient segment = divide(get_group_id(0), words.segments);
  const Layout to = frame_of(to_batch, segment.quotient);
  const Parents parents = parents_in(nodes, words, segment.quotient);
  const size_t first_in_frame = (size_t)segment.quotient * words.in_frame;
  const uint item = get_local_id(0);
  const uint word = segment.remainder * GROUP + item;
  const uint own_pixels = word < words.in_frame ? all_pixels[first_in_frame + word] : 0;
  local uint* own_labels = labels + item * (1 + RUNS);
  own_labels[0] = 0;
  for (uint run = 0; run < count_runs(own_pixels); ++run) {
    own_labels[1 + run] = label_of(parents, roots + first_in_frame, totals + (get_group_id(0) - segment.remainder),
                                   *parent_of(parents, word * RUNS + run));
  }
#if IS_CPU
  const Quotient place = divide(word, words.across);
  if (place.quotient >= to.rows) return;
  global uint* row = out + at(to, place.quotient, place.remainder * 32);
  for (int x = 0; x < min(32, to.cols - (int)place.remainder * 32); ++x) row[x] = label_at(own_labels, own_pixels, x);
#else
  local uint pixels[GROUP];
  pixels[item] = own_pixels;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint round = 0; round < 8; ++round) {
    const uint source = (round * GROUP + item) / 8;
    const Quotient place = divide(segment.remainder * GROUP + source, words.across);
    store_labels(out, to, place.quotient, place.remainder * 32, labels + source * (1 + RUNS), pixels[source]);
  }
#endif
}
