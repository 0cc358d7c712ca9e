#pragma once

#include <cstddef>

namespace amasia {

/// The plain variants' median: a binary search for the highest level that more than half of the pixels reach.
template <class Level, std::size_t kCount>
constexpr int median_of(const Level (&levels)[kCount]) {
  int median = 0;
  for (int bit = 128; bit > 0; bit /= 2) {
    unsigned reaching = 0;
    for (const Level level : levels) reaching += level >= median + bit ? 1 : 0;
    median += reaching > kCount / 2 ? bit : 0;
  }
  return median;
}

}  // namespace amasia
