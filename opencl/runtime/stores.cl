// Wide stores of a work-item's part of a row, in frames of any width and alignment.
//
// A store that fills only part of a sector costs the cache as much as several whole ones. So where rows are not
// aligned, a work-item borrows the first pixels of the lane after it, and stores the aligned chunk that they complete.
// What is left at a row's two ends goes in pieces of 1, 2, 4 and 8 bytes. Standard OpenCL C cannot borrow, so there
// every work-item stores its two ends like that.

#if HAS_PTX
#define LANES 32
INLINE uint from_next_lane(uint word) {
  asm volatile("shfl.sync.down.b32 %0, %1, 1, 31, -1;" : "=r"(word) : "r"(word));
  return word;
}
#else
#define LANES 1
INLINE uint from_next_lane(uint word) { return 0; }
#endif

// Stores `bytes` of `words`, or a whole chunk of `count` words if there are more, at an address aligned for that.
INLINE void store_front(global uchar* to, uint* words, int count, int each, int bytes) {
  if (bytes >= 4 * count) {
    store_words(to, count, words);
  } else if (bytes > 0) {
    if (count == 4) {
      if (bytes & 8) store_words(to, 2, words);
      drop_words(words, count, 2, bytes & 8);
    }
    if (count >= 2) {
      if (bytes & 4) store_words(to + (bytes & 8), 1, words);
      drop_words(words, count, 1, bytes & 4);
    }
    if (each > 1 && (bytes & 2)) *(global ushort*)(to + (bytes & 12)) = words[0];
    if (each == 4 && (bytes & 1)) to[bytes & 14] = words[0] >> 8 * (bytes & 2);
  }
}

// Drops the `head` bytes of 2 * `count` words that lie before the next aligned address, and stores them if `is_wanted`.
INLINE void peel_head(global uchar* to, uint* words, int count, int each, uint head, bool is_wanted) {
  const uint stored = is_wanted ? head : 0;
  if (each > 1) {
    if (each == 4 && (stored & 1)) *to = words[0];
    if (stored & 2) *(global ushort*)(to + (head & 1)) = words[0] >> 8 * (head & 1);
#pragma unroll
    for (int i = 0; i + 1 < 2 * count; ++i) words[i] = skip_bytes(words[i], words[i + 1], head);
  }
  if (count >= 2) {
    if (stored & 4) store_words(to + (head & 3), 1, words);
    drop_words(words, 2 * count, 1, head & 4);
  }
  if (count == 4) {
    if (stored & 8) store_words(to + (head & 7), 2, words);
    drop_words(words, 2 * count, 2, head & 8);
  }
}

// Stores the first `count` of `pixels`, 1, 2 or 4 words with `each` pixels in every one, from column `x` as far as the
// row goes, if `is_wanted`. Unless `aligned`, all the warp's remaining lanes must call it, and those in one row must
// own neighbouring parts. A lane says if it `is_first` or `is_last` of those.
INLINE void store_among(global void* image, Layout frame, int y, int x, uint4 pixels, int count, int each, bool aligned,
                        bool is_wanted, bool is_first, bool is_last) {
  global uchar* to = (global uchar*)image + at(frame, y, x) * (4 / each);
  const int room = is_wanted ? (frame.cols - x) * (4 / each) : 0;
  uint words[8];
  words[0] = pixels.x, words[1] = pixels.y, words[2] = pixels.z, words[3] = pixels.w;
  if (aligned || count * each == 1) {
    store_front(to, words, count, each, room);
    return;
  }
  const int bytes = 4 * count;
  const uint lane = get_local_id(0) % LANES;
  const int head = (bytes - misalignment(to, bytes)) % bytes;
  const bool starts = lane == 0 || x == 0 || is_first;
  if (starts && room < head) {
    // So short a piece is rare. Shifting the pixels down keeps its loop short, and the words in registers.
#pragma unroll 1
    for (int i = 0; i < room; ++i, pixels = pixels >> 8 | pixels.yzww << 24) to[i] = pixels.x;
  }
#pragma unroll
  for (int i = 0; i < count; ++i) words[count + i] = from_next_lane(words[i]);
  peel_head(to, words, count, each, head, starts && room >= head);
  store_front(to + head, words, count, each, (lane == LANES - 1 || is_last ? min(room, bytes) : room) - head);
}

// Where whole rows of lanes take part.
#define store_pixels(image, frame, y, x, pixels, count, each, aligned, is_wanted) \
  store_among(image, frame, y, x, pixels, count, each, aligned, is_wanted, false, false)

// As store_pixels(), in a kernel that is bound by its instructions. Unaligned rows go a pixel at a time, which needs
// few of those, and far more of the cache. There are at most 8 pixels.
INLINE void store_cheaply(global void* image, Layout frame, int y, int x, uint4 pixels, int count, int each,
                          bool aligned, bool is_wanted) {
  if (aligned) {
    store_pixels(image, frame, y, x, pixels, count, each, true, is_wanted);
    return;
  }
  global uchar* to = (global uchar*)image + at(frame, y, x) * (4 / each);
  const int room = is_wanted ? frame.cols - x : 0;
  const uint words[4] = {pixels.x, pixels.y, pixels.z, pixels.w};
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    if (i >= each * count || i >= room) continue;
    const uint pixel = words[i / each % 4] >> i % each * (32 / each);
    if (each == 1) ((global uint*)to)[i] = pixel;
    if (each == 2) ((global ushort*)to)[i] = pixel;
    if (each == 4) to[i] = pixel;
  }
}
