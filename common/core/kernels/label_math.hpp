// The foreground, and its runs in words of bits. Column 0 is the lowest bit.

#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

namespace amasia {

/// The greatest sample that is not above a threshold, and so divides the samples in the same way.
template <class T>
T threshold_as(double threshold) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(threshold);
  } else {
    constexpr T kInfinity = std::numeric_limits<T>::infinity();
    if (std::abs(threshold) > std::numeric_limits<T>::max())
      return threshold > 0 ? std::numeric_limits<T>::max() : -kInfinity;
    const auto nearest = static_cast<T>(threshold);
    return nearest > threshold ? std::nextafter(nearest, -kInfinity) : nearest;
  }
}

/// The first pixel of each run. `before` is 1 if the pixel to the left of the word belongs to its first run.
template <class Word>
constexpr Word run_starts(Word pixels, Word before = 0) {
  return pixels & ~(pixels << 1 | before);
}

/// One bit for each pair of runs that touch, from two rows: the place where the later of the two starts. So on each
/// row, the run in question is the last that starts there or earlier.
template <class Word>
constexpr Word run_contacts(Word here, Word above, bool at_corners, Word before_here = 0, Word before_above = 0) {
  const auto reach = [=](Word pixels, Word before) { return at_corners ? pixels | pixels << 1 | before : pixels; };
  return (run_starts(here, before_here) & reach(above, before_above)) |
         (run_starts(above, before_above) & reach(here, before_here));
}

}  // namespace amasia
