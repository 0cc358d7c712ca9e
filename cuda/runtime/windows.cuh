// Wide loads of a thread's part of a row, in frames of any width and alignment.
//
// Where rows are not aligned, a thread loads the aligned chunks around its part and shifts them. Those chunks may take
// in pixels of other rows, which it ignores. At the two ends of the batch they could leave the caller's memory, so
// there it loads another row, and then mends the result pixel by pixel.

#pragma once

#include "cuda/runtime/words.cuh"

namespace amasia::cuda {

// These take rows of words with `kEach` pixels in each, of which `kLeft` lie before column `x`. The frame has `cols`
// from there on.

template <int kEach, int kLeft, class Row>
__device__ void replicate_left(Row& row, int x) {
#pragma unroll
  for (int i = kLeft - 1; i >= 0; --i) {
    const bool is_outside = (kLeft - i) * kEach > x;
    if constexpr (kEach == 1) {
      row[i] = is_outside ? row[i + 1] : row[i];
    } else {
      row[i] = __byte_perm(row[i], row[i + 1], is_outside ? select_first_repeated(kEach) : select_first_word());
    }
  }
}

template <int kEach, int kLeft, class Word, std::size_t kWords>
__device__ void replicate_right(::cuda::std::array<Word, kWords>& row, int cols) {
#pragma unroll
  for (int i = kLeft; i < int{kWords}; ++i) {
    const int inside = cols - (i - kLeft) * kEach;
    const Word before = row[max(i - 1, 0)];
    if constexpr (kEach == 1) {
      if (i > kLeft) row[i] = inside > 0 ? row[i] : before;
    } else {
      // Each pixel inside stays, and the rest repeat the last of them, or the last of the word before.
      const int kept = max(min(inside, kEach), 0);
      row[i] = __byte_perm(before, row[i], kEach == 2 ? select_continued_halves(kept) : select_continued(kept));
    }
  }
}

template <int kEach, int kLeft, class Word, std::size_t kWords, std::size_t kRows>
__device__ void replicate_borders(::cuda::std::array<::cuda::std::array<Word, kWords>, kRows>& rows, int x, int cols) {
  if (x < kLeft * kEach) {
#pragma unroll
    for (auto& row : rows) replicate_left<kEach, kLeft>(row, x);
  }
  if (cols < (int{kWords} - kLeft) * kEach) {
#pragma unroll
    for (auto& row : rows) replicate_right<kEach, kLeft>(row, cols);
  }
}

/// What a Window holds outside the frame.
enum class Border : std::uint8_t { replicated, undefined };

/// Rows of `kBody` words from column `x`, with `kLeft` and `kRight` more. `x` is inside the frame, at a multiple of the
/// body's length. kAligned requires Plane::aligned.
template <OneOf<std::uint8_t, std::uint16_t, float> T, int kLeft, int kBody, int kRight, bool kAligned,
          Border kBorder = Border::replicated>
class Window {
  static constexpr int kWords = kLeft + kBody + kRight;
  static constexpr int kEach = 4 / sizeof(T);
  /// Words in each load from an unaligned row. Wider ones need more shifting, and narrower ones more of the L1 cache.
  static constexpr int kShiftedChunk = 2;
  static constexpr int kShiftedWords = round_up(kWords + kShiftedChunk - (kEach == 1 ? 1 : 0), kShiftedChunk);

 public:
  using Word = std::conditional_t<std::is_same_v<T, float>, float, std::uint32_t>;
  using Row = Array<Word, kWords>;

  __device__ Window(const Plane<const T>& frame, int x)
      : body_(frame.from_column(x)), x_(x), last_safe_(frame.rows - 1) {
    if constexpr (!kAligned) {
      is_at_an_end_ = starts_too_early(0) || ends_too_late(last_safe_);
      if (!is_at_an_end_) return;
      while (first_safe_ <= last_safe_ && starts_too_early(first_safe_)) ++first_safe_;
      while (first_safe_ <= last_safe_ && ends_too_late(last_safe_)) --last_safe_;
    }
  }

  /// Rows on their way from memory.
  template <int kRows>
  struct Fetched {
    Array<Array<Word, kAligned ? kWords : kShiftedWords>, kRows> words;
    int y;
    int apart;
  };

  /// Rows from `y` on, `apart` from each other. All the loads are issued before any is used.
  template <int kRows>
  __device__ Array<Row, kRows> load(int y, int apart = 1) const {
    return finish(fetch<kRows>(y, apart));
  }

  /// The first half of load(). It does not wait for memory, so other work can go between the halves.
  template <int kRows>
  __device__ Fetched<kRows> fetch(int y, int apart = 1) const {
    Fetched<kRows> fetched{{}, y, apart};
    if constexpr (kAligned) {
#pragma unroll
      for (int i = 0; i < kRows; ++i) load_aligned<-kLeft>(body_.nearest_row(y + i * apart), fetched.words[i]);
    } else if (first_safe_ <= last_safe_) {
#pragma unroll
      for (int i = 0; i < kRows; ++i) fetched.words[i] = load_around(safe_start_in(y + i * apart));
    }
    return fetched;
  }

  template <int kRows>
  __device__ Array<Row, kRows> finish(const Fetched<kRows>& fetched) const {
    Array<Row, kRows> rows;
    if constexpr (kAligned) {
      rows = fetched.words;
    } else {
#pragma unroll
      for (int i = 0; i < kRows; ++i) rows[i] = shifted(fetched.words[i], safe_start_in(fetched.y + i * fetched.apart));
      if (is_at_an_end_) mend_unsafe<kRows>(fetched.y, fetched.apart, rows);
    }
    if constexpr (kBorder == Border::replicated) replicate_borders<kEach, kLeft>(rows, x_, body_.cols);
    return rows;
  }

  /// Starts rows on their way to the L2 cache. Unlike an early load, this holds no registers.
  template <int kRows>
  __device__ void prefetch(int y, int apart = 1) const {
#pragma unroll
    for (int i = 0; i < kRows; ++i) asm volatile("prefetch.global.L2 [%0];" ::"l"(body_.nearest_row(y + i * apart)));
  }

 private:
  /// The most words that one aligned load at `word` can take.
  static constexpr int widest_chunk(int word) {
    int chunk = 4;
    while (kBody % chunk != 0 || word % chunk != 0 || word + chunk > kBody + kRight) chunk /= 2;
    return chunk;
  }

  template <int kWord>
  __device__ void load_aligned(const T* body, Row& row) const {
    constexpr int kChunk = widest_chunk(kWord);
    constexpr int kColumn = kWord * kEach;
    if (kWord == 0 || (kWord < 0 ? -kColumn <= x_ : kColumn < body_.cols)) {
      const auto chunk = *reinterpret_cast<const Chunk<Word, kChunk>*>(body + kColumn);
#pragma unroll
      for (int i = 0; i < kChunk; ++i) row[kLeft + kWord + i] = chunk.values[i];
    }
    if constexpr (kWord + kChunk < kBody + kRight) load_aligned<kWord + kChunk>(body, row);
  }

  __device__ const char* start_in(int y) const { return reinterpret_cast<const char*>(body_.row(y)) - 4 * kLeft; }
  __device__ bool starts_too_early(int y) const {
    return reinterpret_cast<std::uintptr_t>(start_in(y)) < round_up(body_.begin, 4 * kShiftedChunk);
  }
  __device__ bool ends_too_late(int y) const {
    return reinterpret_cast<std::uintptr_t>(start_in(y)) + 4 * kShiftedWords > body_.end;
  }

  __device__ const char* safe_start_in(int y) const { return start_in(max(min(y, last_safe_), first_safe_)); }

  __device__ static Array<Word, kShiftedWords> load_around(const char* start) {
    const auto* chunks =
        reinterpret_cast<const Chunk<Word, kShiftedChunk>*>(start - misalignment(start, 4 * kShiftedChunk));
    Array<Word, kShiftedWords> words;
#pragma unroll
    for (int i = 0; i < kShiftedWords / kShiftedChunk; ++i) {
      const auto chunk = chunks[i];
#pragma unroll
      for (int j = 0; j < kShiftedChunk; ++j) words[i * kShiftedChunk + j] = chunk.values[j];
    }
    return words;
  }

  __device__ static Row shifted(Array<Word, kShiftedWords> words, const char* start) {
    const unsigned skip = misalignment(start, 4 * kShiftedChunk);
    drop_words<1>(words, (skip & 4) != 0);
    Row row;
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      if constexpr (kEach == 1) {
        row[i] = words[i];
      } else {
        row[i] = __funnelshift_r(words[i], words[i + 1], 8 * skip);
      }
    }
    return row;
  }

  __device__ Row load_pixel_by_pixel(int y) const {
    Row row;
#pragma unroll
    for (int word = 0; word < kWords; ++word) {
      const auto pixel = [&](int i) { return body_.row(y)[max(min((word - kLeft) * kEach + i, body_.cols - 1), -x_)]; };
      if constexpr (kEach == 1) {
        row[word] = pixel(0);
      } else {
        row[word] = pack_samples<T, 1>(pixel).values[0];
      }
    }
    return row;
  }

  template <int kRows>
  __device__ void mend_unsafe(int y, int apart, Array<Row, kRows>& rows) const {
    const int last = y + (kRows - 1) * apart;
    if (min(y, last) >= first_safe_ && max(y, last) <= last_safe_) return;
#pragma unroll 1
    for (int i = 0; i < kRows; ++i) {
      const int own = max(min(y + i * apart, body_.rows - 1), 0);
      if (own >= first_safe_ && own <= last_safe_) continue;
      const Row mended = load_pixel_by_pixel(own);
#pragma unroll
      for (int j = 0; j < kRows * kWords; ++j) {
        Word& word = rows[j / kWords][j % kWords];
        word = j / kWords == i ? mended[j % kWords] : word;
      }
    }
  }

  Plane<const T> body_;
  int x_;
  // The rows whose chunks lie inside the batch.
  int first_safe_ = 0;
  int last_safe_;
  bool is_at_an_end_ = false;
};

}  // namespace amasia::cuda
