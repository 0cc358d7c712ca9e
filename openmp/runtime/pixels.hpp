#pragma once

#include <algorithm>
#include <cstddef>

#include "amasia/image.hpp"

namespace amasia::openmp {

/// The plain variants' parallel loop: `function(y, x)` for every pixel.
template <class Function>
void for_each_pixel(Size size, int threads, Function function) {
  // A private copy tells the compiler that no store can change what the function has captured.
#pragma omp parallel for num_threads(threads) firstprivate(function, size)
  for (std::size_t y = 0; y < size.rows; ++y) {
    for (std::size_t x = 0; x < size.cols; ++x) function(y, x);
  }
}

/// `index + offset`, or the nearest index below `count`.
inline std::size_t nearest(std::size_t index, int offset, std::size_t count) {
  const std::ptrdiff_t moved = static_cast<std::ptrdiff_t>(index) + offset;
  return moved < 0 ? 0 : std::min(static_cast<std::size_t>(moved), count - 1);
}

}  // namespace amasia::openmp
