// The histogram of 16-bit samples.

kernel void clear_counts(global uint* counts, Layout batch) { counts[at(own_frame(batch), 0, get_global_id(0))] = 0; }

kernel void count_each(global const ushort* in, Layout from_batch, global uint* counts, Layout to_batch) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) atomic_inc(&counts[at(to, 0, in[at(from, y, x)])]);
}
