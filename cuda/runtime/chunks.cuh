// Loads and stores for work that takes each pixel alone. See Runs.

#pragma once

#include "core/planning/runs.hpp"
#include "cuda/runtime/words.cuh"

namespace amasia::cuda {

/// One chunk of a frame's runs.
template <int kPixels>
class RunChunk {
 public:
  RunChunk() = default;

  /// The chunk is aligned in `guide`. A number past the last gives an empty one.
  template <class T>
  __device__ RunChunk(const Runs& runs, unsigned number, const Plane<T>& guide) {
    const auto [run, place] = divide(number, runs.chunks_in_run);
    run_ = static_cast<int>(run);
    const unsigned early = misalignment(guide.row(run_), kPixels * sizeof(T)) / sizeof(T);
    first_ = std::int64_t{place} * kPixels - early;
    begin_ = place == 0 ? static_cast<int>(early) : 0;
    room_ = number < runs.chunks ? static_cast<int>(min(runs.length - first_, std::int64_t{2 * kPixels})) : 0;
  }

  /// The whole chunk that starts at pixel `first` of a frame that is one run.
  __device__ explicit RunChunk(std::int64_t first) : first_(first), run_(0), begin_(0), room_(kPixels) {}

  [[nodiscard]] __device__ bool is_empty() const { return room_ <= 0; }
  [[nodiscard]] __device__ bool is_whole() const { return begin_ == 0 && room_ >= kPixels; }
  // The pixels of the chunk that lie in the run.
  [[nodiscard]] __device__ int begin() const { return begin_; }
  [[nodiscard]] __device__ int end() const { return min(room_, kPixels); }

  /// Pixels outside the run are undefined.
  template <class T>
  using Words = Chunk<std::uint32_t, kPixels * sizeof(T) / 4>;

  template <class T>
  __device__ Words<T> load(const Plane<const T>& frame) const {
    constexpr int kWords = sizeof(Words<T>) / 4;
    constexpr int kEach = kPixels / kWords;
    const T* from = frame.row(run_) + first_;
    Words<T> words{};
    if (misalignment(from, sizeof(words)) == 0 && (is_whole() || (frame.aligned && begin_ == 0 && !is_empty()))) {
      words = *reinterpret_cast<const Words<T>*>(from);
    } else if (kEach > 1 && first_ >= kEach && room_ >= kPixels + kEach) {
      const unsigned skip = misalignment(from, 4);
      const auto* around = reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(from) - skip);
#pragma unroll
      for (int i = 0; i < kWords; ++i) words.values[i] = __funnelshift_r(around[i], around[i + 1], 8 * skip);
    } else if (!is_empty()) {
#pragma unroll
      for (int i = 0; i < kPixels; ++i) {
        if (contains(i)) words.values[i / kEach] |= to_bits(from[i]) << 8 * sizeof(T) * (i % kEach);
      }
    }
    return words;
  }

  /// `frame` is the guide.
  template <class T>
  __device__ void store(const Plane<T>& frame, const Words<T>& words) const {
    T* to = frame.row(run_) + first_;
    if (is_whole()) {
      *reinterpret_cast<Words<T>*>(to) = words;
      return;
    }
#pragma unroll
    for (int i = 0; i < kPixels; ++i) {
      if (contains(i)) to[i] = pixel<T>(words, i);
    }
  }

  template <class T>
  __device__ static T pixel(const Words<T>& words, int i) {
    if constexpr (std::is_same_v<T, float>) {
      return __uint_as_float(words.values[i]);
    } else {
      return sizeof(T) == 1 ? byte_of(words.values[i / 4], i % 4) : static_cast<T>(words.values[i / 2] >> i % 2 * 16);
    }
  }

  template <class T, class PixelAt>
  __device__ static Words<T> pack(const PixelAt& pixel_at) {
    return pack_samples<T, sizeof(Words<T>) / 4>(pixel_at);
  }

 private:
  [[nodiscard]] __device__ bool contains(int i) const { return i >= begin_ && i < room_; }

  std::int64_t first_;  ///< in the run; the first chunk may start before it
  int run_;
  int begin_;
  int room_;  ///< pixels from the chunk's first to the run's end, up to two chunks' worth
};

}  // namespace amasia::cuda
