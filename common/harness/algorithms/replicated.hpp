#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "amasia/image.hpp"

namespace amasia {

/// For references: the pixel at (y + dy, x + dx), or the nearest one inside the image.
template <class T>
T replicated(ImageView<const T> image, std::size_t y, std::size_t x, int dy, int dx) {
  const auto nearest = [](std::size_t index, int step, std::size_t count) {
    const std::ptrdiff_t moved = static_cast<std::ptrdiff_t>(index) + step;
    return static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(moved, 0, static_cast<std::ptrdiff_t>(count) - 1));
  };
  return image(nearest(y, dy, image.size.rows), nearest(x, dx, image.size.cols));
}

/// Fills `row` with those pixels, for the columns from x on.
template <class T, class Value>
void copy_replicated(ImageView<const T> image, std::size_t y, std::size_t x, int dy, int dx, std::span<Value> row) {
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = replicated(image, y, x + i, dy, dx);
}

}  // namespace amasia
