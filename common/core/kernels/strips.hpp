#pragma once

#include <algorithm>
#include <cstdint>

#include "amasia/image.hpp"
#include "core/arithmetic.hpp"

namespace amasia {

struct Pixel {
  int y;
  int x;
};

/// An image cut into strips of `cols` by `rows` pixels, one for each thread of a kernel, numbered along the rows.
/// It matches Strips in opencl/runtime/images.cl.
struct Strips {
  std::int32_t cols;
  std::int32_t rows;
  std::uint32_t across;
  std::uint32_t count;

  /// The strip's first pixel, which may lie outside the image.
  [[nodiscard]] constexpr Pixel corner(std::uint32_t strip) const {
    return {static_cast<int>(strip / across) * rows, static_cast<int>(strip % across) * cols};
  }
};

inline Strips cut_into_strips(Size size, int cols, int rows) {
  std::size_t across = ceil_div(size.cols, static_cast<std::size_t>(cols));
  if (across > 32) across = round_up(across, 8);  // so that each warp starts on a cache line
  const std::size_t down = ceil_div(size.rows, static_cast<std::size_t>(rows));
  return {cols, rows, static_cast<std::uint32_t>(across), static_cast<std::uint32_t>(across * down)};
}

/// The height of strips that gives each of `threads` at most one, in a multiple of `batch` rows.
inline int rows_for_one_wave(Size size, int cols, std::size_t threads, int batch = 1) {
  const std::size_t bands = std::max<std::size_t>(1, threads / cut_into_strips(size, cols, 1).across);
  return round_up(static_cast<int>(ceil_div(size.rows, bands)), batch);
}

}  // namespace amasia
