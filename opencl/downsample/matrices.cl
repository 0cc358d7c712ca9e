// For 8-bit images on NVIDIA's GPUs, at any factor and sigma. Both passes are products with banded matrices of weights,
// on the tensor cores (see common/core/planning/blur_matrices.hpp), so a tap costs almost nothing. A warp owns 16
// output columns and streams down the input. The sums that the next tile shares wait in local memory, each in the lane
// that made it, so there is no barrier. Bound by the L1 cache. Other devices use tiled.cl.

#include "core/shared/matrix_shape.h"

// Adds the product of 16x32 weights and 32x8 bytes to four sums.
INLINE void add_product(uint* sums, uint4 weights, uint first, uint second) {
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(weights.x), "r"(weights.y), "r"(weights.z), "r"(weights.w), "r"(first), "r"(second));
}

// The lanes may have gone separate ways at a frame's edge.
INLINE void rejoin_warp() { asm volatile("bar.warp.sync -1;"); }

// Four rows, eight apart, of 16 pixels from a column that may lie outside the frame.
INLINE void load_pixels(global const uchar* in, Layout from, int y, int x, uint* words) {
  Window window;
  open_window(&window, in, from, clamp(x, 0, (from.cols - 1) & -16), 0, 4, 0, 4, ALIGNED);
  load_replicated(&window, y, 4, 8, words);
  if (x < 0 || x >= from.cols) {
#pragma unroll
    for (int i = 0; i < 16; i += 4)
      words[i] = words[i + 1] = words[i + 2] = words[i + 3] =
          permute(words[i], words[i + 3], x < 0 ? select_repeated(0) : select_repeated(7));
  }
}

// One byte of each of a lane's 16 horizontal sums: x and y for eight columns, and z and w for the other eight.
INLINE uint4 bytes_of(const uint* sums, uint selector) {
#define PAIR(first) permute(sums[first], sums[(first) + 1], select_interleaved(0))
#define BYTES(first) permute(PAIR(first), PAIR((first) + 4), selector)
  return (uint4)(BYTES(0), BYTES(8), BYTES(2), BYTES(10));
}

// The 16-bit horizontal sums of 32 rows, split into their low and high bytes.
INLINE uint8 block_of(const uint* sums) {
  return (uint8)(bytes_of(sums, select_low_halves()), bytes_of(sums, select_high_halves()));
}

INLINE uint8 blur_across(global const uchar* in, Layout from, int top, int left, int steps,
                         global const uint4* weights) {
  const int lane = get_local_id(0) % LANES;
  uint sums[16] = {0};
  for (int step = 0; step < steps; ++step, weights += 2 * LANES) {
    uint words[16];
    load_pixels(in, from, top + lane / 4, left + step * MATRIX_STEP_COLS + lane % 4 * 16, words);
    const uint4 first = weights[0];
    const uint4 second = weights[LANES];
    rejoin_warp();
#pragma unroll
    for (int i = 0; i < 16; i += 4) {
      add_product(sums + i, first, words[i], words[i + 1]);
      add_product(sums + i, second, words[i + 2], words[i + 3]);
    }
  }
  return block_of(sums);
}

INLINE void store_four(global uchar* out, Layout frame, int y, int x, uint pixels) {
  if (y >= frame.rows) return;
  global uchar* to = out + at(frame, y, x);
  if (x + 4 > frame.cols) {
#pragma unroll 1
    for (int left = frame.cols - x; left > 0; --left, pixels >>= 8) *to++ = pixels;
  } else if (misalignment(to, 4) == 0) {
    *(global uint*)to = pixels;
  } else {
    const uint odd = misalignment(to, 2);
    *(global ushort*)(to + odd) = pixels >> 8 * odd;
    if (odd == 0) *(global ushort*)(to + 2) = pixels >> 16;
    if (odd == 1) to[0] = pixels, to[3] = pixels >> 24;
  }
}

// Adds to the vertical sums of the low bytes, and of the high. Each has a lane's first two columns, and then its other
// two.
INLINE void add_block(uint* low, uint* high, uint4 weights, uint8 block) {
  rejoin_warp();
  add_product(low, weights, block.s0, block.s1);
  add_product(low + 4, weights, block.s2, block.s3);
  add_product(high, weights, block.s4, block.s5);
  add_product(high + 4, weights, block.s6, block.s7);
}

INLINE void store_tile(global uchar* out, Layout to, int top, int left, const uint* low, const uint* high, int gain) {
  const int lane = get_local_id(0) % LANES;
#pragma unroll
  for (int row = 0; row < 2; ++row) {
#define LEVEL(i) ((high[2 * row + (i)] * 256 + low[2 * row + (i)]) * gain + 32768)
    store_four(out, to, top + 8 * row + lane / 4, left + lane % 4 * 4,
               pack_bytes(LEVEL(0), LEVEL(1), LEVEL(4), LEVEL(5), 2));
  }
}

kernel void downsample(global const uchar* restrict in, Layout from_batch, global uchar* restrict out, Layout to_batch,
                       Strips strips, MatrixShape shape, global const uint4* restrict matrices,
                       local uint4* kept_halves) {
  const Pixel corner = corner_of(strips, get_global_id(0) / LANES);
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(to, corner.y, corner.x)) return;
  const int lane = get_local_id(0) % LANES;
  global const uint4* weights = matrices + lane;

  int made = 0;
  for (int y = corner.y; y < min(corner.y + strips.rows, to.rows); y += MATRIX_SIDE) {
    const uint half_blocks = (uint)(y - corner.y) / MATRIX_SIDE * shape.factor;
    global const uint4* down = weights + (2 * shape.steps + half_blocks % 2 * shape.blocks) * LANES;
    uint low[8] = {0}, high[8] = {0};
    for (int block = half_blocks / 2; block < half_blocks / 2 + shape.blocks; ++block, down += LANES) {
      local uint4* kept = kept_halves + (block & (shape.kept - 1)) * 2 * GROUP + get_local_id(0);
      uint8 sums;
      if (block < made) {
        sums = (uint8)(kept[0], kept[GROUP]);
      } else {
        const int first_row = corner.y * shape.factor - shape.radius + block * MATRIX_BLOCK_ROWS;
        sums = blur_across(in, from, first_row, corner.x * shape.factor - shape.margin, shape.steps, weights);
        kept[0] = sums.lo, kept[GROUP] = sums.hi;
        made = block + 1;
      }
      add_block(low, high, *down, sums);
    }
    store_tile(out, to, y, corner.x, low, high, shape.gain);
  }
}

// A warp takes a tiny frame in eight products. Bound by memory.
kernel void downsample_frames(global const uchar* restrict in, Layout from, global uchar* restrict out, Layout to,
                              uint frames, global const uint4* restrict matrices) {
  const uint frame = get_global_id(0) / LANES;
  if (frame >= frames) return;
  const int lane = get_local_id(0) % LANES;
  // What lies outside the frame has no weight.
  Window window;
  open_window(&window, in, frame_of(from, frame), min(lane % 4 * 8, (from.cols - 1) & -8), 0, 2, 0, 4, ALIGNED);
  uint words[8];
  load_rows(&window, lane / 4, 4, 8, words);
  const uint4 across = matrices[lane];
  rejoin_warp();
  uint sums[16] = {0}, low[8] = {0}, high[8] = {0};
#pragma unroll
  for (int i = 0; i < 4; ++i) add_product(sums + 4 * i, across, words[2 * i], words[2 * i + 1]);
  add_block(low, high, matrices[LANES + lane], block_of(sums));
  store_tile(out, frame_of(to, frame), 0, 0, low, high, 1);
}
