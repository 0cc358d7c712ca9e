// Union-find with a node for each pixel. A component's root is its first pixel, and its label counts the roots so far.
// A segment is GROUP pixels, and a pixel's rank is the number of roots before it there. Frames follow each other.

INLINE uint pixels_in(Layout frame) { return (uint)frame.rows * frame.cols; }
INLINE uint node_at(Layout frame, int y, int x) { return (uint)y * frame.cols + x; }

kernel void plant(global const Sample* in, Layout batch, global uint* parents) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(batch, y, x))
    parents[own_frame_index() * pixels_in(batch) + node_at(batch, y, x)] = node_at(batch, y, x);
}

kernel void join(global const Sample* in, Layout batch, float threshold, int connectivity, global uint* parents) {
  const Layout from = own_frame(batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
#define IS_FOREGROUND(dy, dx) (contains(from, y + (dy), x + (dx)) && in[at(from, y + (dy), x + (dx))] > threshold)
#define JOIN_WITH(dy, dx) \
  if (IS_FOREGROUND(dy, dx)) unite(parents, node_at(from, y, x), node_at(from, y + (dy), x + (dx)))
  if (!IS_FOREGROUND(0, 0)) return;
  parents += own_frame_index() * pixels_in(from);
  JOIN_WITH(0, -1);
  JOIN_WITH(-1, 0);
  // The pixel above has joined its own neighbours.
  if (IS_FOREGROUND(-1, 0) || connectivity == 4) return;
  JOIN_WITH(-1, -1);
  JOIN_WITH(-1, 1);
}

kernel void rank_roots(global const Sample* in, Layout batch, float threshold, global const uint* parents,
                       global uchar* ranks, global uint* totals) {
  local uint sums[SUM_ROOM];
  const Layout from = own_frame(batch);
  const size_t first = own_frame_index() * pixels_in(from);
  const uint node = get_global_id(0);
  const bool is_root = node < pixels_in(from) && parents[first + node] == node &&
                       in[at(from, node / from.cols, node % from.cols)] > threshold;
  const uint rank = sum_before(is_root, sums);
  if (is_root) ranks[first + node] = rank;
  if (get_local_id(0) == GROUP - 1) totals[own_frame_index() * get_num_groups(0) + get_group_id(0)] = rank + is_root;
}

kernel void write_labels(global const Sample* in, Layout from_batch, float threshold, global uint* parents,
                         global const uchar* ranks, global const uint* totals, uint segments, global uint* out,
                         Layout to_batch) {
  const Layout from = own_frame(from_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  uint label = 0;
  if (in[at(from, y, x)] > threshold) {
    const size_t first = own_frame_index() * pixels_in(from);
    const uint root = root_of(parents + first, node_at(from, y, x));
    label = totals[own_frame_index() * segments + root / GROUP] + ranks[first + root] + 1;
  }
  out[at(to, y, x)] = label;
}
