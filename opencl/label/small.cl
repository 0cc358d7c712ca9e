// One launch for small frames. It follows cuda/label/small.cu.

INLINE Pixel word_of_item(Strips words, uint words_in_group, uint item) {
  return corner_of(words, item < words_in_group ? get_group_id(0) * words_in_group + item : words.count);
}

kernel void label_frames(global const Sample* in, Layout from, global uint* out, Layout to, global uint* counts,
                         Layout of_counts, Strips words, uint words_in_group, float threshold) {
  local uint pixels[GROUP];
  local uint nodes[GROUP * RUNS];
  local uint roots[GROUP];
  local uint labels[GROUP * (1 + RUNS)];
  local uint sums[SUM_ROOM];
  const uint item = get_local_id(0);
  const Pixel own = word_of_item(words, words_in_group, item);
  const bool exists = own.y < from.rows;
  pixels[item] = load_foreground(in, frame_of(from, own.frame), own.y, own.x, threshold);
  barrier(CLK_LOCAL_MEM_FENCE);
  const Surroundings around = SURROUNDINGS(pixels, item, words.across.value, exists && own.y > 0, exists && own.x > 0);
  join_in_group(&around, nodes);

  local uint* own_labels = labels + item * (1 + RUNS);
  uint own_roots = 0;
  for (uint run = 0; run < count_runs(around.here); ++run) {
    own_labels[1 + run] = root_in_tile(nodes, item * RUNS + run);
    own_roots |= (uint)(own_labels[1 + run] == item * RUNS + run) << run;
  }
  const uint earlier = sum_before(popcount(own_roots), sums);
  roots[item] = earlier << RUNS | own_roots;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint in_frame = divide(item, words.in_frame).remainder;
  const uint in_earlier_frames = roots[item - in_frame] >> RUNS;
  own_labels[0] = 0;
  for (uint run = 1; run <= count_runs(around.here); ++run)
    own_labels[run] = roots_up_to(roots[own_labels[run] / RUNS], own_labels[run]) - in_earlier_frames;
  if (counts != 0 && exists && in_frame == words.in_frame.value - 1)
    counts[frame_of(of_counts, own.frame).offset] = earlier + popcount(own_roots) - in_earlier_frames;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint round = 0; round < 8; ++round) {
    const uint source = (round * GROUP + item) / 8;
    const Pixel word = word_of_item(words, words_in_group, source);
    store_labels(out, frame_of(to, word.frame), word.y, word.x, labels + source * (1 + RUNS), pixels[source]);
  }
}
