// Loads and stores for work that takes each pixel alone. A group takes a round of neighbouring chunks at a time.

#define IN_FLIGHT 4
#define ROUND (GROUP * IN_FLIGHT)

// It matches Runs in common/core/kernels/runs.hpp, which describes it.
typedef struct {
  uint length;
  Divisor chunks_in_run;
  uint chunks;
} Runs;

typedef struct {
  long first;  // in the run; the first chunk may start before it
  int run;
  int begin;   // the first pixel of the chunk that lies in the run
  int room;    // pixels from the chunk's first to the run's end, up to two chunks' worth
  int pixels;  // a constant
} Chunk;

// Whether a round lies well inside a frame that is one run, so that its chunks need no checks.
INLINE bool is_inner_round(Runs runs, uint round, int pixels) {
  return runs.chunks == runs.chunks_in_run.value && round > 0 &&
         ((ulong)(round + 1) * ROUND + 1) * pixels <= runs.length;
}

// This work-item's chunk number `i` of a round, aligned in `guide`. Past the frame's end it is empty.
INLINE void find_chunk(Chunk* chunk, Runs runs, uint round, bool is_inner, int i, Layout guide, int pixels) {
  const uint number = round * ROUND + i * GROUP + get_local_id(0);
  const uint2 place = is_inner ? (uint2)(0, number) : divide(number, runs.chunks_in_run);
  const uint early = (uint)at(guide, place.x, 0) % pixels;
  chunk->first = (long)place.y * pixels - early;
  chunk->run = place.x;
  chunk->begin = !is_inner && place.y == 0 ? early : 0;
  chunk->room = is_inner ? 2 * pixels : (number < runs.chunks ? (int)min(runs.length - chunk->first, 2L * pixels) : 0);
  chunk->pixels = pixels;
}

INLINE bool is_whole(const Chunk* chunk) { return chunk->begin == 0 && chunk->room >= chunk->pixels; }
INLINE bool holds(const Chunk* chunk, int i) { return i >= chunk->begin && i < chunk->room; }

// A word holds `each` pixels. Those outside the run are undefined.
INLINE void load_chunk(global const void* image, Layout frame, const Chunk* chunk, int each, uint* words) {
  const int count = chunk->pixels / each;
  global const uchar* from = (global const uchar*)image + (long)(at(frame, chunk->run, 0) + chunk->first) * (4 / each);
  if (misalignment(from, 4 * count) == 0 && (is_whole(chunk) || (frame.aligned && holds(chunk, 0)))) {
    load_words(from, count, words);
  } else if (each > 1 && chunk->first >= each && chunk->room >= chunk->pixels + each) {
    const uint skip = misalignment(from, 4);
    global const uint* around = (global const uint*)(from - skip);
#pragma unroll
    for (int i = 0; i < count; ++i) words[i] = skip_bytes(around[i], around[i + 1], skip);
  } else {
#pragma unroll
    for (int i = 0; i < count; ++i) words[i] = 0;
    if (chunk->room <= 0) return;
#pragma unroll
    for (int i = 0; i < chunk->pixels; ++i) {
      if (!holds(chunk, i)) continue;
      const uint pixel =
          each == 1 ? ((global const uint*)from)[i] : (each == 2 ? ((global const ushort*)from)[i] : from[i]);
      words[i / each] |= pixel << 32 / each * (i % each);
    }
  }
}

// `frame` is the chunk's guide, and `each` is 1 or 4.
INLINE void store_chunk(global void* image, Layout frame, const Chunk* chunk, int each, const uint* words) {
  global uchar* to = (global uchar*)image + (long)(at(frame, chunk->run, 0) + chunk->first) * (4 / each);
  if (is_whole(chunk)) {
    store_words(to, chunk->pixels / each, words);
  } else if (chunk->room > 0) {
#pragma unroll
    for (int i = 0; i < chunk->pixels; ++i) {
      if (holds(chunk, i) && each == 1) ((global uint*)to)[i] = words[i];
      if (holds(chunk, i) && each == 4) to[i] = words[i / 4] >> i % 4 * 8;
    }
  }
}
