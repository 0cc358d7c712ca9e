enum { NO_EDGE, WEAK_EDGE, SURE_EDGE };

kernel void find_gradients(global const uchar* in, Layout from_batch, global short* gx, Layout xs_batch,
                           global short* gy, Layout ys_batch) {
  const Layout from = own_frame(from_batch), xs = own_frame(xs_batch), ys = own_frame(ys_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  int across = 0;
  int down = 0;
  for (int i = 0; i < APERTURE; ++i) {
    for (int j = 0; j < APERTURE; ++j) {
      const int level = in[nearest(from, y + i - RADIUS, x + j - RADIUS)];
      across += smoothing_tap(i) * derivative_tap(j) * level;
      down += derivative_tap(i) * smoothing_tap(j) * level;
    }
  }
  gx[at(xs, y, x)] = SCALED(across);
  gy[at(ys, y, x)] = SCALED(down);
}

kernel void find_magnitudes(global const short* gx, Layout xs_batch, global const short* gy, Layout ys_batch,
                            global uint* m, Layout ms_batch) {
  const Layout xs = own_frame(xs_batch), ys = own_frame(ys_batch), ms = own_frame(ms_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(ms, y, x)) m[at(ms, y, x)] = magnitude(gx[at(xs, y, x)], gy[at(ys, y, x)]);
}

kernel void suppress(global const short* gx, Layout xs_batch, global const short* gy, Layout ys_batch,
                     global const uint* m, Layout ms_batch, uint low, uint high, global int* map, Layout kinds_batch) {
  const Layout xs = own_frame(xs_batch), ys = own_frame(ys_batch), ms = own_frame(ms_batch),
               kinds = own_frame(kinds_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(ms, y, x)) return;
  int kind = NO_EDGE;
  if (m[at(ms, y, x)] > low) {
    uint around[9];
    for (int i = 0; i < 9; ++i)
      around[i] = contains(ms, y + i / 3 - 1, x + i % 3 - 1) ? m[at(ms, y + i / 3 - 1, x + i % 3 - 1)] : 0;
    if (is_local_maximum(gx[at(xs, y, x)], gy[at(ys, y, x)], around + 1, around + 4, around + 7))
      kind = around[4] > high ? SURE_EDGE : WEAK_EDGE;
  }
  map[at(kinds, y, x)] = kind;
}

// Pixels enter the queue once at most, when they become edges, so a place for each is enough.
INLINE void push(global uint* queue, global uint* length, Layout kinds, uint frame, int2 pixel) {
  queue[atomic_inc(length)] = (frame * kinds.rows + pixel.y) * kinds.cols + pixel.x;
}

// Spreads edges inside a group's tile until nothing changes, and queues those on its border.
kernel void spread_in_tiles(global int* map, Layout kinds_batch, global uint* queue, global uint* length) {
  const Layout kinds = own_frame(kinds_batch);
  local uchar is_edge[TILE_ROWS + 2][TILE_COLS + 2];
  local uint promotions;
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int col = get_local_id(0) + 1;
  const int row = get_local_id(1) + 1;
  for (int i = (row - 1) * TILE_COLS + col - 1; i < sizeof(is_edge); i += TILE_ROWS * TILE_COLS)
    is_edge[i / (TILE_COLS + 2)][i % (TILE_COLS + 2)] = 0;
  if (row == 1 && col == 1) promotions = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  int kind = contains(kinds, y, x) ? map[at(kinds, y, x)] : NO_EDGE;
  uint before = 0;
  uint after = 0;
  do {
    before = after;
    is_edge[row][col] = kind == SURE_EDGE;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (kind == WEAK_EDGE) {
      for (int i = 0; i < 9; ++i) kind = is_edge[row + i / 3 - 1][col + i % 3 - 1] ? SURE_EDGE : kind;
      if (kind == SURE_EDGE) atomic_inc(&promotions);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    after = promotions;
  } while (after != before);

  if (kind == SURE_EDGE) {
    map[at(kinds, y, x)] = kind;
    if (row == 1 || row == TILE_ROWS || col == 1 || col == TILE_COLS)
      push(queue, length, kinds, own_frame_index(), (int2)(x, y));
  }
}

// A work-item follows one chain from its queued pixel, and queues the branches for the next round.
kernel void spread_from_queue(global int* map, Layout batch, global uint* queue, global uint* length, uint begin,
                              uint end) {
  const int longest_walk = 1024;  // keeps a launch short
  if (get_global_id(0) >= end - begin) return;
  const uint first = queue[begin + get_global_id(0)];
  int2 pixel = (int2)(first % batch.cols, first / batch.cols % batch.rows);
  const uint frame = first / batch.cols / batch.rows;
  const Layout kinds = frame_of(batch, frame);
  for (int walked = 0; walked < longest_walk; ++walked) {
    int2 next = -1;
    for (int i = 0; i < 9; ++i) {
      const int2 near = pixel + (int2)(i % 3 - 1, i / 3 - 1);
      if (i == 4 || !contains(kinds, near.y, near.x)) continue;
      if (atomic_cmpxchg(&map[at(kinds, near.y, near.x)], WEAK_EDGE, SURE_EDGE) != WEAK_EDGE) continue;
      if (next.y >= 0) push(queue, length, kinds, frame, next);
      next = near;
    }
    if (next.y < 0) return;
    pixel = next;
  }
  push(queue, length, kinds, frame, pixel);
}

kernel void write_edges(global const int* map, Layout kinds_batch, global uchar* out, Layout to_batch) {
  const Layout kinds = own_frame(kinds_batch), to = own_frame(to_batch);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(to, y, x)) out[at(to, y, x)] = map[at(kinds, y, x)] == SURE_EDGE ? 255 : 0;
}
