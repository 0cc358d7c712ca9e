// Short rows cost a vector loop more than their pixels do. These let the tuned variants take several as one.

#pragma once

#include <cstddef>

#include "core/arithmetic.hpp"
#include "openmp/runtime/team.hpp"

namespace amasia::openmp {

inline constexpr std::size_t kCacheLine = 64;

template <class T>
constexpr bool is_packed(ImageView<T> image) {
  return image.stride == image.size.cols;
}

/// Calls `body(y, count)` for runs of pixels that start at a row: each row, or all as one if they are `packed`.
template <class Body>
void for_each_run(Band rows, std::size_t cols, bool packed, const Body& body) {
  const std::size_t step = packed ? rows.end - rows.begin : 1;
  for (std::size_t y = rows.begin; y < rows.end; y += step) body(y, step * cols);
}

/// In samples, from a pixel to one that is wanted late enough for memory to deliver it: some whole rows further on.
template <class T>
constexpr std::size_t prefetch_distance(ImageView<T> image) {
  constexpr std::size_t kAhead = 4096 / sizeof(T);
  if (image.size.cols >= 2 * kAhead) return is_packed(image) ? 2 * kAhead : image.stride;
  return ceil_div(kAhead, image.size.cols) * image.stride;
}

}  // namespace amasia::openmp
