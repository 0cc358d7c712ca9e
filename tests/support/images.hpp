#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <vector>

#include "core/host/parallel_rows.hpp"

namespace amasia::test {

template <class T>
using Grid = std::vector<std::vector<T>>;
using Levels = Grid<int>;

template <class T, class Cell = int>
Image<T> image_of(const Grid<Cell>& grid) {
  return tabulate<T>({grid.size(), grid[0].size()}, [&](std::size_t y, std::size_t x) { return grid[y][x]; });
}

template <class Cell = int, class T>
Grid<Cell> grid_of(const Image<T>& image) {
  Grid<Cell> grid(image.size().rows);
  for (std::size_t y = 0; y < grid.size(); ++y) grid[y].assign(&image(y, 0), &image(y, 0) + image.size().cols);
  return grid;
}

/// Seeded choices that are the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t between(std::size_t least, std::size_t most) { return least + engine_() % (most - least + 1); }
  bool one_in(std::size_t chances) { return between(1, chances) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return *(choices.begin() + between(0, choices.size() - 1));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace amasia::test
