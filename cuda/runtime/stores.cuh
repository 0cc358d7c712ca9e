// Wide stores of a thread's part of a row, in frames of any width and alignment.
//
// Every store that fills only part of a sector costs the L2 cache as much as several whole ones. So where rows are not
// aligned, a thread borrows the first pixels of the lane after it, and stores the aligned chunk that they complete.
// What is left at a row's two ends goes in pieces of 1, 2, 4 and 8 bytes.

#pragma once

#include "cuda/runtime/words.cuh"

namespace amasia::cuda {

/// The first `kCount` of `words`, as one store.
template <int kCount, std::size_t kGiven>
__device__ void store_words(std::uint8_t* to, const ::cuda::std::array<std::uint32_t, kGiven>& words) {
  Chunk<std::uint32_t, kCount> chunk;
#pragma unroll
  for (int i = 0; i < kCount; ++i) chunk.values[i] = words[i];
  *reinterpret_cast<decltype(chunk)*>(to) = chunk;
}

/// Stores `bytes` of `words`, or a whole chunk of `kCount` words if there are more, at an address aligned for that.
template <class T, int kCount, std::size_t kGiven>
__device__ void store_front(std::uint8_t* to, ::cuda::std::array<std::uint32_t, kGiven> words, int bytes) {
  if (bytes >= 4 * kCount) {
    store_words<kCount>(to, words);
    return;
  }
  if (bytes <= 0) return;
  if constexpr (kCount == 4) {
    if ((bytes & 8) != 0) store_words<2>(to, words);
    drop_words<2>(words, (bytes & 8) != 0);
  }
  if constexpr (kCount >= 2) {
    if ((bytes & 4) != 0) store_words<1>(to + (bytes & 8), words);
    drop_words<1>(words, (bytes & 4) != 0);
  }
  if constexpr (sizeof(T) < 4) {
    if ((bytes & 2) != 0) *reinterpret_cast<std::uint16_t*>(to + (bytes & 12)) = words[0];
    if (sizeof(T) == 1 && (bytes & 1) != 0) to[bytes & 14] = words[0] >> 8 * (bytes & 2);
  }
}

/// Drops the `head` bytes that lie before the next aligned address, and stores them if `is_wanted`.
template <class T, int kCount>
__device__ void peel_head(std::uint8_t* to, Array<std::uint32_t, 2 * kCount>& words, unsigned head, bool is_wanted) {
  const unsigned stored = is_wanted ? head : 0;
  if constexpr (sizeof(T) < 4) {
    if (sizeof(T) == 1 && (stored & 1) != 0) *to = words[0];
    if ((stored & 2) != 0) *reinterpret_cast<std::uint16_t*>(to + (head & 1)) = words[0] >> 8 * (head & 1);
#pragma unroll
    for (int i = 0; i + 1 < 2 * kCount; ++i) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * head);
  }
  if constexpr (kCount >= 2) {
    if ((stored & 4) != 0) store_words<1>(to + (head & 3), words);
    drop_words<1>(words, (head & 4) != 0);
  }
  if constexpr (kCount == 4) {
    if ((stored & 8) != 0) store_words<2>(to + (head & 7), words);
    drop_words<2>(words, (head & 8) != 0);
  }
}

/// Stores the pixels in `pixels` from column `x`, a multiple of their number, as far as the row goes, if `is_wanted`.
/// Unless kAligned, all the warp's remaining lanes must call it, and those in one row must own neighbouring parts.
/// A lane says if it `is_first` or `is_last` of those.
template <bool kAligned, OneOf<std::uint8_t, std::uint16_t, std::uint32_t, float> T, class Word, int kCount>
__device__ void store_pixels(const Plane<T>& frame, int y, int x, const Chunk<Word, kCount>& pixels,
                             bool is_wanted = true, bool is_first = false, bool is_last = false) {
  constexpr int kBytes = 4 * kCount;
  auto* to = reinterpret_cast<std::uint8_t*>(frame.from_column(x).row(y));
  const int room = is_wanted ? (frame.cols - x) * static_cast<int>(sizeof(T)) : 0;
  Array<std::uint32_t, 2 * kCount> words{};
#pragma unroll
  for (int i = 0; i < kCount; ++i) words[i] = to_bits(pixels.values[i]);
  if constexpr (kAligned || sizeof(T) == kBytes) {
    store_front<T, kCount>(to, words, room);
  } else {
    const unsigned lane = threadIdx.x % kWarp;
    const int head = static_cast<int>((kBytes - misalignment(to, kBytes)) % kBytes);
    const bool starts = lane == 0 || x == 0 || is_first;
    if (starts && room < head) {
      // So short a piece is rare. Shifting the pixels down keeps its loop short, and the words in registers.
      auto rest = words;
#pragma unroll 1
      for (int i = 0; i < room; ++i) {
        to[i] = rest[0];
#pragma unroll
        for (int j = 0; j < kCount; ++j) rest[j] = __funnelshift_r(rest[j], rest[j + 1], 8);
      }
    }
#pragma unroll
    for (int i = 0; i < kCount; ++i) words[kCount + i] = __shfl_down_sync(kAllLanes, words[i], 1);
    peel_head<T, kCount>(to, words, head, starts && room >= head);
    store_front<T, kCount>(to + head, words, (lane == kWarp - 1 || is_last ? min(room, kBytes) : room) - head);
  }
}

/// As store_pixels(), for a kernel that is bound by its instructions. Unaligned rows go a pixel at a time, which needs
/// few of those, and far more of the L2 cache.
template <bool kAligned, class T, int kCount>
__device__ void store_cheaply(const Plane<T>& frame, int y, int x, const Chunk<std::uint32_t, kCount>& pixels,
                              bool is_wanted) {
  if constexpr (kAligned) {
    store_pixels<true>(frame, y, x, pixels, is_wanted);
  } else {
    constexpr int kEach = 4 / sizeof(T);
    auto* to = reinterpret_cast<std::conditional_t<kEach == 1, std::uint32_t, T>*>(frame.from_column(x).row(y));
    const int room = is_wanted ? frame.cols - x : 0;
#pragma unroll
    for (int i = 0; i < kEach * kCount; ++i) {
      if (i < room) to[i] = pixels.values[i / kEach] >> i % kEach * 8 * sizeof(T);
    }
  }
}

}  // namespace amasia::cuda
