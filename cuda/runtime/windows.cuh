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

/// The widest of 4, 2 and 1 words into which both counts divide.
constexpr int chunk_words(int count, int other = 0) {
  if ((count | other) % 4 == 0) return 4;
  return (count | other) % 2 == 0 ? 2 : 1;
}

/// Rows of `kBody` words of 8-bit pixels from column `x`, a multiple of their length, with `kHalo` words on either side
/// and replicated borders. kAligned requires Plane::aligned.
template <int kBody, int kHalo, bool kAligned>
class ByteWindow {
 public:
  static constexpr int kWords = kBody + 2 * kHalo;
  using Row = Array<std::uint32_t, kWords>;

  __device__ ByteWindow(const Plane<const std::uint8_t>& image, int x) : image_(image), first_(x - 4 * kHalo) {}

  /// All the loads are issued before any is used.
  template <int kRows>
  __device__ Array<Row, kRows> load(int y) const {
    Array<Row, kRows> rows;
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      const std::uint8_t* row = image_.nearest_row(y + i);
      load_part<0, kHalo, chunk_words(kHalo, kBody)>(row, rows[i]);
      load_part<kHalo, kBody, chunk_words(kBody)>(row, rows[i]);
      load_part<kHalo + kBody, kHalo, chunk_words(kHalo, kBody)>(row, rows[i]);
    }
    if (kAligned && first_ < 0) {
#pragma unroll
      for (int i = 0; i < kRows; ++i) replicate_left(image_.nearest_row(y + i), rows[i]);
    }
    if (kAligned && first_ + 4 * kWords > image_.cols) {
#pragma unroll
      for (int i = 0; i < kRows; ++i) replicate_right(image_.nearest_row(y + i), rows[i]);
    }
    return rows;
  }

 private:
  __device__ int nearest(int x) const { return min(max(x, 0), image_.cols - 1); }

  template <int kFirst, int kCount, int kChunk>
  __device__ void load_part(const std::uint8_t* row, Row& words) const {
#pragma unroll
    for (int word = kFirst; word < kFirst + kCount; word += kChunk) {
      const int x = first_ + 4 * word;
      Chunk<std::uint32_t, kChunk> chunk{};
      if constexpr (kAligned) {
        chunk = *reinterpret_cast<const decltype(chunk)*>(row + static_cast<unsigned>(nearest(x) & -(4 * kChunk)));
      } else {
#pragma unroll
        for (int i = 0; i < 4 * kChunk; ++i) chunk.values[i / 4] |= std::uint32_t{row[nearest(x + i)]} << (i % 4 * 8);
      }
#pragma unroll
      for (int i = 0; i < kChunk; ++i) words[word + i] = chunk.values[i];
    }
  }

  __device__ void replicate_left(const std::uint8_t* row, Row& words) const {
    const std::uint32_t edge = row[0] * 0x01010101U;
#pragma unroll
    for (int word = 0; word < kHalo; ++word) words[word] = first_ + 4 * word < 0 ? edge : words[word];
  }

  __device__ void replicate_right(const std::uint8_t* row, Row& words) const {
    const std::uint32_t edge = row[image_.cols - 1] * 0x01010101U;
#pragma unroll
    for (int word = kHalo; word < kWords; ++word) {
      const std::uint32_t outside = __funnelshift_lc(0, ~0U, 8 * max(image_.cols - first_ - 4 * word, 0));
      words[word] = (words[word] & ~outside) | (edge & outside);
    }
  }

  Plane<const std::uint8_t> image_;
  int first_;
};

/// Rows of `kBody` floats from column `x`, a multiple of 4, with `kLeft` and `kRight` more and replicated borders.
template <int kLeft, int kBody, int kRight>
class FloatWindow {
 public:
  static constexpr int kCount = kLeft + kBody + kRight;
  using Row = Array<float, kCount>;

  // A warp takes one path or the other: taking both would make it wait for memory twice.
  template <class T>
  __device__ FloatWindow(const Plane<T>& image, int x)
      : image_{image.data, image.stride, image.rows, image.cols, image.aligned},
        x_(x),
        wide_(__all_sync(__activemask(), image.aligned && x >= kLeft && x + kBody + kRight <= image.cols)) {}

  template <int kRows>
  __device__ Array<Row, kRows> load(int y) const {
    Array<Row, kRows> rows;
    if (wide_) {
#pragma unroll
      for (int i = 0; i < kRows; ++i) load_wide<-kLeft>(image_.nearest_row(y + i) + x_, rows[i]);
    } else {
#pragma unroll
      for (int i = 0; i < kRows * kCount; ++i) {
        rows[i / kCount][i % kCount] = image_.nearest(y + i / kCount, x_ - kLeft + i % kCount);
      }
    }
    return rows;
  }

 private:
  template <int kOffset>
  __device__ static void load_wide(const float* body, Row& values) {
    constexpr int kLeftOver = kBody + kRight - kOffset;
    if constexpr (kLeftOver > 0) {
      constexpr int kChunk = chunk_words(kOffset, kLeftOver >= 4 ? 0 : (kLeftOver >= 2 ? 2 : 1));
      const auto chunk = *reinterpret_cast<const Chunk<float, kChunk>*>(body + kOffset);
#pragma unroll
      for (int i = 0; i < kChunk; ++i) values[kLeft + kOffset + i] = chunk.values[i];
      load_wide<kOffset + kChunk>(body, values);
    }
  }

  Plane<const float> image_;
  int x_;
  bool wide_;
};

/// Stores the pixels packed in `values` from column `x`, a multiple of their number, as far as the row goes.
template <class T, class Packed, int kCount>
__device__ void store_pixels(const Plane<T>& image, int y, int x, const Chunk<Packed, kCount>& values) {
  constexpr int kEach = sizeof(Packed) / sizeof(T);
  T* to = image.row(y) + x;
  if (image.aligned && x + kCount * kEach <= image.cols) {
    *reinterpret_cast<Chunk<Packed, kCount>*>(to) = values;
    return;
  }
#pragma unroll
  for (int i = 0; i < kCount * kEach; ++i) {
    if (x + i >= image.cols) break;
    if constexpr (kEach == 1) {
      to[i] = values.values[i];
    } else {
      to[i] = static_cast<T>(values.values[i / kEach] >> (i % kEach * 8));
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
