// For GPU kernels, which work on 32-bit words. Each PTX instruction here has a portable equivalent beside it.

// Byte i of the result is byte number `selector >> 4 i & 7` of the eight in `low` and `high`.
INLINE uint permute(uint low, uint high, uint selector) {
  uint result = 0;
#if HAS_PTX
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
#else
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint source = selector >> 4 * i & 7;
    result |= ((source < 4 ? low : high) >> source % 4 * 8 & 255) << 8 * i;
  }
#endif
  return result;
}

INLINE uint byte_of(uint word, int index) { return permute(word, 0, 0x4440 + index); }

// Byte `index` of each of four words.
INLINE uint pack_bytes(uint a, uint b, uint c, uint d, int index) {
  const uint pair = 0x40 + 0x11 * index;
  return permute(permute(a, b, pair), permute(c, d, pair), 0x5410);
}

// Selects the bytes of a word from number `first` on, which may be out of range either way.
INLINE uint bytes_from(int first) { return first >= 4 ? 0 : ~0u << 8 * max(first, 0); }

INLINE void prefetch_line(global const uchar* address) {
#if HAS_PTX
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  prefetch(address, 1);
#endif
}

// A work-item's part of any row: `body` words from column `x`, with `left` and `right` more. A word holds `each`
// pixels. `x` is inside the image, at a multiple of the body's length. All but the first five members must be
// constants.
typedef struct {
  global const uchar* first_body;
  uint pitch;
  int rows;
  int x;
  int cols;  // from x on
  int left, body, right, each;
  bool aligned;
} Window;

INLINE Window window_at(global const void* image, Layout layout, int x, int left, int body, int right, int each,
                        bool aligned) {
  const int sample_bytes = 4 / each;
  return (Window){(global const uchar*)image + (layout.offset + x) * sample_bytes,
                  layout.stride * sample_bytes,
                  layout.rows,
                  x,
                  layout.cols - x,
                  left,
                  body,
                  right,
                  each,
                  aligned};
}

INLINE global const uchar* body_in_row(Window window, int y) {
  return window.first_body + (ulong)(uint)max(min(y, window.rows - 1), 0) * window.pitch;
}

// The word that repeats the pixel `column` places from the body's first.
INLINE uint repeated(Window window, global const uchar* body, int column) {
  return window.each == 1 ? ((global const uint*)body)[column] : body[column] * 0x01010101u;
}

// Whether the aligned group of `chunk` words around `word` lies inside the window.
INLINE bool fits(Window window, int word, int chunk) {
  return window.body % chunk == 0 && (word & -chunk) >= -window.left &&
         (word & -chunk) + chunk <= window.body + window.right;
}

// Words outside the image are undefined.
INLINE void load_window(Window window, int y, uint* words) {
  global const uchar* body = body_in_row(window, y);
#pragma unroll
  for (int word = -window.left; word < window.body + window.right; ++word) {
    uint* to = words + window.left + word;
    const int column = word * window.each;
    const int chunk = fits(window, word, 4) ? 4 : (fits(window, word, 2) ? 2 : 1);
    const bool inside = word == 0 || (word < 0 ? -column <= window.x : column < window.cols);
    if (!window.aligned) {
      *to = 0;
#pragma unroll
      for (int i = 0; i < window.each; ++i) {
        const uint pixel = repeated(window, body, clamp(column + i, -window.x, window.cols - 1));
        *to |= window.each == 1 ? pixel : pixel & 255u << 8 * i;
      }
    } else if (chunk == 4 && word % 4 == 0) {
      const uint4 four = inside ? *(global const uint4*)(body + 4 * word) : 0;
      to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
    } else if (chunk == 2 && word % 2 == 0) {
      const uint2 two = inside ? *(global const uint2*)(body + 4 * word) : 0;
      to[0] = two.x, to[1] = two.y;
    } else if (chunk == 1) {
      *to = inside ? *(global const uint*)(body + 4 * word) : 0;
    }
  }
}

// Loads `count` rows, one after another in `words`, with replicated borders. No load waits for another.
INLINE void load_rows(Window window, int y, int count, uint* words) {
  const int width = window.left + window.body + window.right;
#pragma unroll
  for (int row = 0; row < count; ++row) load_window(window, y + row, words + row * width);
  if (window.aligned && window.x < window.left * window.each) {
#pragma unroll
    for (int row = 0; row < count; ++row) {
      const uint edge = repeated(window, body_in_row(window, y + row), -window.x);
#pragma unroll
      for (int i = 0; i < window.left; ++i) {
        if ((window.left - i) * window.each > window.x) words[row * width + i] = edge;
      }
    }
  }
  if (window.aligned && window.cols < (window.body + window.right) * window.each) {
#pragma unroll
    for (int row = 0; row < count; ++row) {
      const uint edge = repeated(window, body_in_row(window, y + row), window.cols - 1);
#pragma unroll
      for (int i = 0; i < window.body + window.right; ++i) {
        uint* word = words + row * width + window.left + i;
        *word =
            bitselect(*word, edge, window.each == 1 ? (i < window.cols ? 0 : ~0u) : bytes_from(window.cols - 4 * i));
      }
    }
  }
}

// Stores the first `count` of `words`, 1, 2 or 4 with `each` pixels in every one, from column `x` as far as the row
// goes.
INLINE void store_words(global void* image, Layout layout, int y, int x, uint4 words, int count, int each) {
  global uchar* to = (global uchar*)image + at(layout, y, x) * (4 / each);
  if (layout.aligned && x + count * each <= layout.cols) {
    if (count == 4) *(global uint4*)to = words;
    if (count == 2) *(global uint2*)to = words.xy;
    if (count == 1) *(global uint*)to = words.x;
    return;
  }
  // Shifting the pixels down keeps this rare loop short, and the words in registers.
#pragma unroll 1
  for (int left = min(count * each, layout.cols - x); left > 0; --left, to += 4 / each) {
    if (each == 1) {
      *(global uint*)to = words.x;
      words = words.yzww;
    } else {
      *to = words.x;
      words = words >> 8 | words.yzww << 24;
    }
  }
}
