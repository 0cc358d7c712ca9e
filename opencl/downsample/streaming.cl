// For GPUs, with a common FACTOR and sigma. A work-item owns OUTPUTS columns and streams down the
// input. It blurs each row across at the kept columns only, and keeps what the coming output rows need in registers.
// There is no local memory and no barrier. 8-bit images take four taps to an instruction across and two down, and are
// bound by those instructions; float images are bound by memory.

#include "core/shared/blur_streams.h"

// A step takes the FACTOR input rows that end at a kept one. The blur reaches REACH output pixels each way. The
// prefetches run AHEAD steps early.
#define STEPS (2 * REACH + 1)
#define RADIUS (REACH * FACTOR)
#define EACH (4 / SAMPLE_BYTES)
#define LEFT ((RADIUS + EACH - 1) / EACH)
#define BODY (OUTPUTS * FACTOR / EACH)
#define RIGHT ((RADIUS - FACTOR + EACH) / EACH)
#define WORDS (LEFT + BODY + RIGHT)
#define BATCH (FACTOR % 2 == 0 ? 2 : (SAMPLE_IS_U8 ? 1 : FACTOR))  // rows that are loaded together

// Mesa crashes on a parameter's array that is indexed by a variable, and leaves long loops rolled. So the kernel works
// on a copy made in short loops, which costs other compilers nothing.
INLINE void copy_weights(StreamingWeights* to, const StreamingWeights* from) {
#pragma unroll
  for (int i = 0; i <= STREAM_RADIUS; ++i) to->by_distance[i] = from->by_distance[i];
#pragma unroll
  for (int i = 0; i < 18; ++i) {
    to->row_pairs[i] = from->row_pairs[i];
    to->shifted[i] = from->shifted[i];
    to->shifted[18 + i] = from->shifted[18 + i];
  }
}

#if !SAMPLE_IS_U8
typedef float Sum;

INLINE Sum across(const StreamingWeights* weights, const uint* row, int output) {
  Sum sum = 0;
#pragma unroll
  for (int i = 0; i <= 2 * RADIUS; ++i)
    sum += weights->by_distance[i < RADIUS ? RADIUS - i : i - RADIUS] *
           float_at(row, EACH * LEFT - RADIUS + output * FACTOR + i, EACH);
  return sum;
}

// The state is a column's latest rows, as in cuda/downsample/tuned.cu, which gives the reasons.
#define STATE (2 * RADIUS + 1)
#define SHARE (SAMPLE_IS_F32 ? 0.5f : 1.0f)

INLINE Sum down(const StreamingWeights* weights, Sum* state, const Sum* rows) {
#pragma unroll
  for (int row = 0; row < STATE - FACTOR; ++row) state[row] = state[row + FACTOR];
#pragma unroll
  for (int row = 0; row < FACTOR; ++row) state[STATE - FACTOR + row] = rows[row] * SHARE;
  Sum sum = 0;
#pragma unroll
  for (int row = 0; row < RADIUS; ++row)
    sum += weights->by_distance[RADIUS - row] * (state[row] + state[2 * RADIUS - row]);
  return (sum + weights->by_distance[0] * state[RADIUS]) * (1 / SHARE);
}

INLINE uint4 pack(const Sum* sums) {
  uint samples[OUTPUTS];
#pragma unroll
  for (int i = 0; i < OUTPUTS; ++i) samples[i] = as_uint(SAMPLE_IS_F32 ? sums[i] : sums[i] + 0x1p23f);
#define WORD(i) pack_samples(samples + (i) * EACH % OUTPUTS, EACH)
  return (uint4)(WORD(0), WORD(1), WORD(2), WORD(3));
}
#else
typedef uint Sum;
#define START 32768  // rounds the result

// `sum` plus the products of the four bytes of `pixels` and of `weights`.
INLINE uint dot_bytes(uint pixels, uint weights, uint sum) {
#if HAS_PTX
  asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(pixels), "r"(weights), "r"(sum));
#else
#pragma unroll
  for (int i = 0; i < 4; ++i) sum += byte_of(pixels, i) * byte_of(weights, i);
#endif
  return sum;
}

// `sum` plus the products of two 16-bit numbers and the low bytes of `weights`.
INLINE uint dot_pair(uint first, uint second, uint weights, uint sum) {
#if HAS_PTX
  asm("dp2a.lo.u32.u32 %0, %1, %2, %3;"
      : "=r"(sum)
      : "r"(permute(first, second, select_low_halves())), "r"(weights), "r"(sum));
  return sum;
#else
  return sum + first * byte_of(weights, 0) + second * byte_of(weights, 1);
#endif
}

INLINE Sum across(const StreamingWeights* weights, const uint* row, int output) {
  const int first = 4 * LEFT + output * FACTOR - RADIUS;
  Sum sum = 0;
#pragma unroll
  for (int i = 0; i < RADIUS / 2 + 2; ++i) {
    if (4 * i <= first % 4 + 2 * RADIUS) sum = dot_bytes(row[first / 4 + i], weights->shifted[first % 4 * 9 + i], sum);
  }
  return sum;
}

INLINE Sum add_step(const StreamingWeights* weights, Sum sum, const Sum* rows, int step) {
#pragma unroll
  for (int row = 0; row < FACTOR; row += 2) {
    if (step > 0 || row + 2 >= FACTOR)
      sum = dot_pair(rows[row], row + 1 < FACTOR ? rows[row + 1] : 0, weights->row_pairs[step * 2 + row / 2], sum);
  }
  return sum;
}

// Element s of the state belongs to the output row that has had steps 0 to s.
#define STATE STEPS

INLINE Sum down(const StreamingWeights* weights, Sum* waiting, const Sum* rows) {
#pragma unroll
  for (int step = STEPS - 1; step >= 0; --step)
    waiting[step] = add_step(weights, step == 0 ? START : waiting[step - 1], rows, step);
  return waiting[STEPS - 1];
}

INLINE uint4 pack(const Sum* sums) {
  const Sum* last = sums + OUTPUTS - 4;
  return (uint4)(pack_bytes(sums[0], sums[1], sums[2], sums[3], 2), pack_bytes(last[0], last[1], last[2], last[3], 2),
                 0, 0);
}
#endif

kernel void downsample(global const Sample* in, Layout from_batch, global Sample* out, Layout to_batch, Strips strips,
                       StreamingWeights given) {
  StreamingWeights weights;
  copy_weights(&weights, &given);
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout from = frame_of(from_batch, corner.frame), to = frame_of(to_batch, corner.frame);
  if (!contains(to, corner.y, corner.x)) return;
  Window window;
  open_window(&window, in, from, corner.x * FACTOR, LEFT, BODY, RIGHT, EACH, ALIGNED);
  const int end = min(corner.y + strips.rows, to.rows);
  // Every other strip runs upwards. Two strips then read the rows that they share at one time, through the cache.
  const int way = corner.y / strips.rows % 2 == 0 ? 1 : -1;
  const int start = way > 0 ? corner.y : end - 1;

  Sum state[OUTPUTS][STATE];
#pragma unroll
  for (int i = 0; i < OUTPUTS; ++i) {
#pragma unroll
    for (int row = 0; row < STATE; ++row) state[i][row] = 0;
  }
  for (int done = 1 - STEPS; done < end - corner.y; ++done) {
    const int y = start + done * way;
    const int first_row = y * FACTOR + first_offset(STEPS - 1, FACTOR, REACH) * way;
    Sum rows[OUTPUTS][FACTOR];
    if (AHEAD > 0 && done + AHEAD < end - corner.y)
      prefetch_rows(&window, first_row + AHEAD * FACTOR * way, FACTOR, way);
#pragma unroll
    for (int row = 0; row < FACTOR; row += BATCH) {
      uint words[BATCH * WORDS];
      load_replicated(&window, first_row + row * way, BATCH, way, words);
#pragma unroll
      for (int i = 0; i < BATCH * OUTPUTS; ++i)
        rows[i % OUTPUTS][row + i / OUTPUTS] = across(&weights, words + i / OUTPUTS * WORDS, i % OUTPUTS);
    }
    Sum sums[OUTPUTS];
#pragma unroll
    for (int i = 0; i < OUTPUTS; ++i) sums[i] = down(&weights, state[i], rows[i]);
    if (done >= 0) store_pixels(out, to, y, corner.x, pack(sums), OUTPUTS / EACH, EACH, ALIGNED, true);
  }
}
