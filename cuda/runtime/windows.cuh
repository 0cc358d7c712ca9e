// Wide loads and stores of a thread's part of a row, in images of any width and alignment.

#pragma once

#include <cuda/std/array>

#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {

template <class T, int kCount>
using Array = ::cuda::std::array<T, kCount>;

/// `kCount` values that move in one instruction.
template <class T, int kCount>
struct alignas(sizeof(T) * kCount) Chunk {
  T values[kCount];
};

/// Selects the bytes of a word from number `first` on, which may be out of range either way.
__device__ inline std::uint32_t bytes_from(int first) { return __funnelshift_lc(0, ~0U, 8 * max(first, 0)); }

/// What a Window holds outside the image.
enum class Border : std::uint8_t { replicated, undefined };

/// Rows of `kBody` words from column `x`, with `kLeft` and `kRight` more. A word is a float or four 8-bit pixels. `x`
/// is inside the image, at a multiple of the body's length. kAligned requires Plane::aligned.
template <class T, int kLeft, int kBody, int kRight, bool kAligned, Border kBorder = Border::replicated>
class Window {
 public:
  using Word = std::conditional_t<std::is_same_v<T, float>, float, std::uint32_t>;
  using Row = Array<Word, kLeft + kBody + kRight>;

  __device__ Window(const Plane<const T>& image, int x) : body_(image.from_column(x)), x_(x) {}

  /// All the loads are issued before any is used.
  template <int kRows>
  __device__ Array<Row, kRows> load(int y) const {
    Array<Row, kRows> rows{};
#pragma unroll
    for (int i = 0; i < kRows; ++i) load_from<-kLeft>(body_.nearest_row(y + i), rows[i]);
    if constexpr (kAligned && kBorder == Border::replicated) {
      if (x_ < kLeft * kEach) {
#pragma unroll
        for (int i = 0; i < kRows; ++i) replicate_left(body_.nearest_row(y + i), rows[i]);
      }
      if (body_.cols < (kBody + kRight) * kEach) {
#pragma unroll
        for (int i = 0; i < kRows; ++i) replicate_right(body_.nearest_row(y + i), rows[i]);
      }
    }
    return rows;
  }

  /// Starts rows on their way to the L2 cache. Unlike an early load, this holds no registers.
  template <int kRows>
  __device__ void prefetch(int y) const {
#pragma unroll
    for (int i = 0; i < kRows; ++i) asm volatile("prefetch.global.L2 [%0];" ::"l"(body_.nearest_row(y + i)));
  }

 private:
  static constexpr int kEach = std::is_same_v<T, float> ? 1 : 4;

  /// The most words that one aligned load at `word` can take.
  static constexpr int widest_chunk(int word) {
    int chunk = 4;
    while (kBody % chunk != 0 || word % chunk != 0 || word + chunk > kBody + kRight) chunk /= 2;
    return chunk;
  }

  template <int kWord>
  __device__ void load_from(const T* body, Row& row) const {
    constexpr int kChunk = kAligned ? widest_chunk(kWord) : 1;
    constexpr int kColumn = kWord * kEach;
    if constexpr (!kAligned) {
      Chunk<T, kEach> pixels;
#pragma unroll
      for (int i = 0; i < kEach; ++i) pixels.values[i] = body[max(min(kColumn + i, body_.cols - 1), -x_)];
      row[kLeft + kWord] = reinterpret_cast<const Word&>(pixels);
    } else if (kWord == 0 || (kWord < 0 ? -kColumn <= x_ : kColumn < body_.cols)) {
      const auto chunk = *reinterpret_cast<const Chunk<Word, kChunk>*>(body + kColumn);
#pragma unroll
      for (int i = 0; i < kChunk; ++i) row[kLeft + kWord + i] = chunk.values[i];
    }
    if constexpr (kWord + kChunk < kBody + kRight) load_from<kWord + kChunk>(body, row);
  }

  __device__ static Word repeated(T pixel) { return kEach == 1 ? Word(pixel) : Word(pixel * 0x01010101U); }

  __device__ void replicate_left(const T* body, Row& row) const {
    const Word edge = repeated(body[-x_]);
#pragma unroll
    for (int i = 0; i < kLeft; ++i) row[i] = (kLeft - i) * kEach > x_ ? edge : row[i];
  }

  __device__ void replicate_right(const T* body, Row& row) const {
    const Word edge = repeated(body[body_.cols - 1]);
#pragma unroll
    for (int i = 0; i < kBody + kRight; ++i) {
      Word& word = row[kLeft + i];
      if constexpr (kEach == 1) {
        word = i < body_.cols ? word : edge;
      } else {
        const std::uint32_t outside = bytes_from(body_.cols - 4 * i);
        word = (word & ~outside) | (edge & outside);
      }
    }
  }

  Plane<const T> body_;
  int x_;
};

/// Stores the pixels packed in `words` from column `x`, a multiple of their number, as far as the row goes.
template <class T, class Word, int kCount>
__device__ void store_pixels(const Plane<T>& image, int y, int x, Chunk<Word, kCount> words) {
  constexpr int kPixels = sizeof(words) / sizeof(T);
  T* to = image.from_column(x).row(y);
  if (image.aligned && x + kPixels <= image.cols) {
    *reinterpret_cast<Chunk<Word, kCount>*>(to) = words;
    return;
  }
  // Shifting the pixels down keeps this rare loop short, and the words in registers.
#pragma unroll 1
  for (int left = min(kPixels, image.cols - x); left > 0; --left) {
    *to++ = static_cast<T>(words.values[0]);
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      const Word next = words.values[min(i + 1, kCount - 1)];
      if constexpr (sizeof(T) == sizeof(Word)) {
        words.values[i] = next;
      } else {
        words.values[i] = __funnelshift_r(words.values[i], next, 8);
      }
    }
  }
}

/// Byte `kByte` of each of four words.
template <int kByte = 0>
__device__ std::uint32_t pack_bytes(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  constexpr unsigned kPair = 0x40 + 0x11 * kByte;
  return __byte_perm(__byte_perm(a, b, kPair), __byte_perm(c, d, kPair), 0x5410);
}

}  // namespace amasia::cuda
