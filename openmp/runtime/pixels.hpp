#pragma once

#include <algorithm>
#include <cstddef>

#include "amasia/batch.hpp"
#include "openmp/runtime/interruption.hpp"

namespace amasia::openmp {

/// The plain variants' parallel loop: `function(frame, y)` for every row of every frame.
template <class Function>
void for_each_frame_row(BatchSize size, int threads, Function function) {
  const std::size_t frames = size.frames;
  const std::size_t rows = size.frame.rows;
  Interruption* const interruption = Heeding::current();
  // A private copy tells the compiler that no store can change what the function has captured.
#pragma omp parallel for collapse(2) num_threads(threads) firstprivate(function)
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t y = 0; y < rows; ++y) {
      if (!is_interrupted(interruption)) function(frame, y);
    }
  }
  throw_if_interrupted();
}

/// `function(frame, y, x)` for every pixel.
template <class Function>
void for_each_pixel(BatchSize size, int threads, Function function) {
  for_each_frame_row(size, threads, [function, cols = size.frame.cols](std::size_t frame, std::size_t y) {
    for (std::size_t x = 0; x < cols; ++x) function(frame, y, x);
  });
}

/// `index + offset`, or the nearest index below `count`.
inline std::size_t nearest(std::size_t index, int offset, std::size_t count) {
  const std::ptrdiff_t moved = static_cast<std::ptrdiff_t>(index) + offset;
  return moved < 0 ? 0 : std::min(static_cast<std::size_t>(moved), count - 1);
}

}  // namespace amasia::openmp
