// Loads and stores for work that takes each pixel alone. A chunk has PIXELS of them, and a group takes a round of
// neighbouring chunks at a time: IN_FLIGHT for each work-item.

#include "core/shared/runs.h"

#define ROUND (GROUP * IN_FLIGHT)

typedef struct {
  long first;  // in the run; the first chunk may start before it
  int run;
  int begin;  // the first pixel of the chunk that lies in the run
  int room;   // pixels from the chunk's first to the run's end, up to two chunks' worth
} Chunk;

// Whether a round lies well inside a frame that is one run, so that its chunks need no checks.
INLINE bool is_inner_round(Runs runs, uint round) {
  return runs.chunks == runs.chunks_in_run.value && round > 0 &&
         ((ulong)(round + 1) * ROUND + 1) * PIXELS <= runs.length;
}

// This work-item's chunk number `i` of a round, aligned in `guide`. Past the frame's end it is empty.
INLINE void find_chunk(Chunk* chunk, Runs runs, uint round, bool is_inner, int i, Layout guide) {
  const uint number = round * ROUND + i * GROUP + get_local_id(0);
  const Quotient place = is_inner ? (Quotient){0, number} : divide(number, runs.chunks_in_run);
  const uint early = (uint)at(guide, place.quotient, 0) % PIXELS;
  chunk->first = (long)place.remainder * PIXELS - early;
  chunk->run = place.quotient;
  chunk->begin = !is_inner && place.remainder == 0 ? early : 0;
  chunk->room = is_inner ? 2 * PIXELS : (number < runs.chunks ? (int)min(runs.length - chunk->first, 2L * PIXELS) : 0);
}

INLINE bool is_whole(const Chunk* chunk) { return chunk->begin == 0 && chunk->room >= PIXELS; }
INLINE bool holds(const Chunk* chunk, int i) { return i >= chunk->begin && i < chunk->room; }

// A word holds `each` pixels, here and below.
INLINE global const uchar* address_of(global const void* image, Layout frame, const Chunk* chunk, int each) {
  return (global const uchar*)image + (long)(at(frame, chunk->run, 0) + chunk->first) * (4 / each);
}

INLINE bool is_one_load(global const void* image, Layout frame, const Chunk* chunk, int each) {
  return misalignment(address_of(image, frame, chunk, each), 4 * PIXELS / each) == 0 &&
         (is_whole(chunk) || (frame.aligned && holds(chunk, 0)));
}

// Pixels outside the run are undefined.
INLINE void load_chunk(global const void* image, Layout frame, const Chunk* chunk, int each, uint* words) {
  const int count = PIXELS / each;
  global const uchar* from = address_of(image, frame, chunk, each);
  if (is_one_load(image, frame, chunk, each)) {
    load_words(from, count, words);
  } else if (each > 1 && chunk->first >= each && chunk->room >= PIXELS + each) {
    const uint skip = misalignment(from, 4);
    global const uint* around = (global const uint*)(from - skip);
#pragma unroll
    for (int i = 0; i < count; ++i) words[i] = skip_bytes(around[i], around[i + 1], skip);
  } else {
#pragma unroll
    for (int i = 0; i < count; ++i) words[i] = 0;
    if (chunk->room <= 0) return;
#pragma unroll
    for (int i = 0; i < PIXELS; ++i) {
      if (!holds(chunk, i)) continue;
      const uint pixel =
          each == 1 ? ((global const uint*)from)[i] : (each == 2 ? ((global const ushort*)from)[i] : from[i]);
      words[i / each] |= pixel << 32 / each * (i % each);
    }
  }
}

// A round's chunks, into four words each. A branch between two loads would keep them from being in flight together.
INLINE void load_round(global const void* image, Layout frame, const Chunk* chunks, int each, uint* words) {
  bool are_plain = true;
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) are_plain &= is_one_load(image, frame, &chunks[i], each);
  if (are_plain) {
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; ++i)
      load_words(address_of(image, frame, &chunks[i], each), PIXELS / each, words + 4 * i);
  } else {
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; ++i) load_chunk(image, frame, &chunks[i], each, words + 4 * i);
  }
}

// `frame` is the chunk's guide.
INLINE void store_chunk(global void* image, Layout frame, const Chunk* chunk, int each, const uint* words) {
  global uchar* to = (global uchar*)address_of(image, frame, chunk, each);
  if (is_whole(chunk)) {
    store_words(to, PIXELS / each, words);
  } else if (chunk->room > 0) {
#pragma unroll
    for (int i = 0; i < PIXELS; ++i) {
      if (holds(chunk, i) && each == 1) ((global uint*)to)[i] = words[i];
      if (holds(chunk, i) && each == 2) ((global ushort*)to)[i] = words[i / 2] >> i % 2 * 16;
      if (holds(chunk, i) && each == 4) to[i] = words[i / 4] >> i % 4 * 8;
    }
  }
}
