// Wide loads of a work-item's part of a row, in frames of any width and alignment.
//
// Where rows are not aligned, a work-item loads the aligned pairs of words around its part and shifts them. Those may
// take in pixels of other rows, which it ignores. At the two ends of the batch they could leave the caller's buffer, so
// there it loads another row, and then mends the result pixel by pixel.

#define WIDEST_WINDOW 36

// `body` words from column `x`, with `left` and `right` more. A word holds `each` pixels. `x` is inside the frame, at a
// multiple of the body's length. The members from `left` on must be constants.
typedef struct {
  global const uchar* first_body;
  uint pitch;
  int rows;
  int x;
  int cols;                   // from x on
  int first_safe, last_safe;  // the rows whose words lie inside the batch
  int left, body, right, each, aligned;
} Window;

INLINE int width_of(const Window* window) { return window->left + window->body + window->right; }
// What a load from an unaligned row takes.
INLINE int shifted_width_of(const Window* window) { return (width_of(window) + (window->each == 1 ? 2 : 3)) & -2; }

INLINE void open_window(Window* window, global const void* image, Layout frame, int x, int left, int body, int right,
                        int each, bool aligned) {
  const int sample_bytes = 4 / each;
  const long first = (frame.offset + x) * sample_bytes;
  window->first_body = (global const uchar*)image + first;
  window->pitch = frame.stride * sample_bytes;
  window->rows = frame.rows, window->x = x, window->cols = frame.cols - x;
  window->left = left, window->body = body, window->right = right, window->each = each, window->aligned = aligned;
  int first_safe = 0;
  int last_safe = frame.rows - 1;
  if (!aligned) {
    const long least = ((long)frame.begin * sample_bytes + 7 & -8L) + 4 * left - first;
    const long most = (long)frame.end * sample_bytes - 4 * (shifted_width_of(window) - left) - first;
#pragma unroll 1
    while (first_safe <= last_safe && (long)first_safe * window->pitch < least) ++first_safe;
#pragma unroll 1
    while (first_safe <= last_safe && (long)last_safe * window->pitch > most) --last_safe;
  }
  window->first_safe = first_safe, window->last_safe = last_safe;
}

// Of the nearest row from `first` to `last`.
INLINE global const uchar* body_between(const Window* window, int y, int first, int last) {
  return window->first_body + (ulong)(uint)max(min(y, last), first) * window->pitch;
}

INLINE global const uchar* body_in_row(const Window* window, int y) {
  return body_between(window, y, 0, window->rows - 1);
}

// Whether the aligned group of `chunk` words around `word` lies inside the window.
INLINE bool fits(const Window* window, int word, int chunk) {
  return window->body % chunk == 0 && (word & -chunk) >= -window->left &&
         (word & -chunk) + chunk <= window->body + window->right;
}

INLINE void load_aligned(const Window* window, int y, uint* words) {
  global const uchar* body = body_in_row(window, y);
#pragma unroll
  for (int i = 0; i < width_of(window); ++i) words[i] = 0;
#pragma unroll
  for (int word = -window->left; word < window->body + window->right; ++word) {
    const int column = word * window->each;
    const int chunk = fits(window, word, 4) ? 4 : (fits(window, word, 2) ? 2 : 1);
    const bool is_inside = word == 0 || (word < 0 ? -column <= window->x : column < window->cols);
    if (word % chunk == 0 && is_inside) load_words(body + 4 * word, chunk, words + window->left + word);
  }
}

INLINE void load_shifted(const Window* window, int y, uint* words) {
  global const uchar* start = body_between(window, y, window->first_safe, window->last_safe) - 4 * window->left;
  const uint skip = misalignment(start, 8);
  uint around[WIDEST_WINDOW];
#pragma unroll
  for (int i = 0; i < shifted_width_of(window); i += 2) load_words(start - skip + 4 * i, 2, around + i);
  drop_words(around, shifted_width_of(window), 1, skip & 4);
#pragma unroll
  for (int i = 0; i < width_of(window); ++i)
    words[i] = window->each == 1 ? around[i] : skip_bytes(around[i], around[i + 1], skip);
}

INLINE uint load_pixel_by_pixel(const Window* window, int y, int word) {
  global const uchar* body = body_in_row(window, y);
#define COLUMN(i) clamp((word - window->left) * window->each + (i), -window->x, window->cols - 1)
  if (window->each == 1) return ((global const uint*)body)[COLUMN(0)];
  if (window->each == 2)
    return upsample(((global const ushort*)body)[COLUMN(1)], ((global const ushort*)body)[COLUMN(0)]);
  return pack_bytes(body[COLUMN(0)], body[COLUMN(1)], body[COLUMN(2)], body[COLUMN(3)], 0);
#undef COLUMN
}

INLINE void mend_unsafe(const Window* window, int y, int count, int apart, uint* words) {
  const int width = width_of(window);
  if (window->first_safe == 0 && window->last_safe == window->rows - 1) return;
  const int last = y + (count - 1) * apart;
  if (min(y, last) >= window->first_safe && max(y, last) <= window->last_safe) return;
#pragma unroll 1
  for (int row = 0; row < count; ++row) {
    const int own = clamp(y + row * apart, 0, window->rows - 1);
    if (own >= window->first_safe && own <= window->last_safe) continue;
#pragma unroll
    for (int word = 0; word < width; ++word) {
      const uint mended = load_pixel_by_pixel(window, own, word);
#pragma unroll
      for (int i = 0; i < count; ++i) words[i * width + word] = i == row ? mended : words[i * width + word];
    }
  }
}

// Loads `count` rows, `apart` from each other, one after another into `words`. No load waits for another. Pixels to the
// left and right of the frame are undefined.
INLINE void load_rows(const Window* window, int y, int count, int apart, uint* words) {
  if (window->aligned) {
#pragma unroll
    for (int row = 0; row < count; ++row) load_aligned(window, y + row * apart, words + row * width_of(window));
    return;
  }
#pragma unroll
  for (int i = 0; i < count * width_of(window); ++i) words[i] = 0;
  if (window->first_safe <= window->last_safe) {
#pragma unroll
    for (int row = 0; row < count; ++row) load_shifted(window, y + row * apart, words + row * width_of(window));
  }
  mend_unsafe(window, y, count, apart, words);
}

INLINE void replicate_left(const Window* window, uint* row) {
#pragma unroll
  for (int i = window->left - 1; i >= 0; --i) {
    const bool is_outside = (window->left - i) * window->each > window->x;
    row[i] = window->each == 1
                 ? (is_outside ? row[i + 1] : row[i])
                 : permute(row[i], row[i + 1], is_outside ? select_first_repeated(window->each) : select_first_word());
  }
}

INLINE void replicate_right(const Window* window, uint* row) {
#pragma unroll
  for (int i = window->left; i < width_of(window); ++i) {
    const int inside = window->cols - (i - window->left) * window->each;
    const uint before = row[i > 0 ? i - 1 : 0];
    // Each pixel inside stays, and the rest repeat the last of them, or the last of the word before.
    const int kept = clamp(inside, 0, window->each);
    const uint selector = window->each == 2 ? select_continued_halves(kept) : select_continued(kept);
    row[i] = window->each == 1 ? (inside > 0 ? row[i] : before) : permute(before, row[i], selector);
  }
}

INLINE void replicate_borders(const Window* window, int count, uint* words) {
  if (window->x < window->left * window->each) {
#pragma unroll
    for (int row = 0; row < count; ++row) replicate_left(window, words + row * width_of(window));
  }
  if (window->cols < (window->body + window->right) * window->each) {
#pragma unroll
    for (int row = 0; row < count; ++row) replicate_right(window, words + row * width_of(window));
  }
}

INLINE void load_replicated(const Window* window, int y, int count, int apart, uint* words) {
  load_rows(window, y, count, apart, words);
  replicate_borders(window, count, words);
}

// Starts rows on their way to the cache. Unlike an early load, this holds no registers.
INLINE void prefetch_rows(const Window* window, int y, int count, int apart) {
#pragma unroll
  for (int row = 0; row < count; ++row) prefetch_line(body_in_row(window, y + row * apart));
}
