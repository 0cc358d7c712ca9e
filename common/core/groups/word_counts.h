// The histogram of 16-bit samples. 65536 counts do not fit on a GPU's chip, so a group counts one window of levels at a
// time. Each pass over its pixels also finds where the next window starts, so real frames often need only one. Bound by
// memory, and by the atomics.

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-non-const-parameter): it is OpenCL C too

enum { kChunksInFlight = 2 };

/// A group's share of a frame: chunks of eight pixels, which start on aligned addresses.
typedef struct {
  GLOBAL const unsigned short* frame;
  unsigned stride;
  Runs runs;
  unsigned first, end;
} WordPiece;

GROUP_FUNCTION WordPiece word_piece(GLOBAL const unsigned short* frame, unsigned stride, Runs runs, unsigned index,
                                    unsigned count) {
  const unsigned long chunks = runs.chunks;
  const WordPiece piece = {frame, stride, runs, (unsigned)(chunks * index / count),
                           (unsigned)(chunks * (index + 1) / count)};
  return piece;
}

/// Returns the lesser of `beyond` and the level's distance from the window's end. Lower levels wrap round.
GROUP_FUNCTION unsigned count_level(ON_CHIP unsigned* bins, unsigned window, unsigned in_window, unsigned beyond) {
  if (in_window < window) add_in_group(bins + in_window, 1);
  return min(beyond, in_window - window);
}

GROUP_FUNCTION unsigned count_eight(ON_CHIP unsigned* bins, unsigned window, uint4 words, unsigned low,
                                    unsigned beyond) {
  const unsigned pairs[4] = {words.x, words.y, words.z, words.w};
#pragma unroll
  for (int j = 0; j < 8; ++j) beyond = count_level(bins, window, (pairs[j / 2] >> j % 2 * 16 & 0xFFFF) - low, beyond);
  return beyond;
}

GROUP_FUNCTION unsigned count_window(const WordPiece* piece, ON_CHIP unsigned* bins, unsigned low, unsigned window) {
  unsigned beyond = ~0U;
  for (unsigned first = piece->first + own_index(); first < piece->end; first += kChunksInFlight * GROUP) {
    GLOBAL const unsigned short* chunks[kChunksInFlight];
    int begins[kChunksInFlight];
    int ends[kChunksInFlight];
    uint4 words[kChunksInFlight];
#pragma unroll
    for (int i = 0; i < kChunksInFlight; ++i) {
      const Quotient place = divide(first + i * GROUP, piece->runs.chunks_in_run);
      GLOBAL const unsigned short* run = piece->frame + (unsigned long)place.quotient * piece->stride;
      const int early = (int)((size_t)run / 2 % 8);
      const long x = 8L * place.remainder - early;
      chunks[i] = run + x;
      begins[i] = place.remainder == 0 ? early : 0;
      ends[i] = first + i * GROUP < piece->end ? (int)min(piece->runs.length - x, 8L) : 0;
      if (ends[i] - begins[i] == 8) words[i] = *(GLOBAL const uint4*)chunks[i];
    }
#pragma unroll
    for (int i = 0; i < kChunksInFlight; ++i) {
      if (ends[i] - begins[i] == 8) {
        beyond = count_eight(bins, window, words[i], low, beyond);
      } else {
        for (int j = begins[i]; j < ends[i]; ++j) beyond = count_level(bins, window, chunks[i][j] - low, beyond);
      }
    }
  }
  return beyond;
}

/// Adds the piece to its frame's counts. `bins` has a word more than the window.
GROUP_FUNCTION void count_words(const WordPiece* piece, ON_CHIP unsigned* bins, unsigned window,
                                GLOBAL unsigned* counts) {
  for (unsigned low = 0; low < 65536;) {
    for (unsigned i = own_index(); i <= window; i += GROUP) bins[i] = i < window ? 0 : 65536;
    wait_for_group();
    const unsigned beyond = count_window(piece, bins, low, window);
    if (beyond < 65536) lower_atomically(bins + window, beyond);
    wait_for_group();
    for (unsigned i = own_index(); i < window; i += GROUP) {
      if (bins[i] != 0) add_atomically(counts + low + i, bins[i]);
    }
    low += window + bins[window];
    wait_for_group();
  }
}

// NOLINTEND(modernize-*, performance-enum-size, readability-non-const-parameter)
