// Short rows cost a vector loop more than their pixels do. These let the tuned variants take several as one.

#pragma once

#include <cstddef>

#include "core/arithmetic.hpp"
#include "openmp/runtime/team.hpp"

namespace amasia::openmp {

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::size_t kPage = 4096;

template <class T>
constexpr bool is_packed(ImageView<T> image) {
  return image.stride == image.size.cols;
}

/// The pixels that a loop over a band takes at a time: each row, or all of them as one if they are `packed`.
struct Run {
  std::size_t rows;
  std::size_t pixels;

  Run(Band band, std::size_t cols, bool packed) : rows(packed ? band.end - band.begin : 1), pixels(rows * cols) {}
};

/// Into the second-level cache, which can wait for more lines at once than the first.
[[gnu::always_inline]] inline void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

/// In samples, from a pixel to one that is wanted late enough for memory to deliver it: some whole rows further on.
template <class T>
constexpr std::size_t prefetch_distance(ImageView<T> image) {
  constexpr std::size_t kAhead = kPage / sizeof(T);
  if (image.size.cols >= 2 * kAhead) return is_packed(image) ? 2 * kAhead : image.stride;
  return ceil_div(kAhead, image.size.cols) * image.stride;
}

}  // namespace amasia::openmp
