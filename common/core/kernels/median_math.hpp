#pragma once

#include "core/kernels/keys.hpp"

namespace amasia {

/// The plain variants' median: a binary search for the highest key that more than half of a square's pixels reach.
template <class T, class CountReaching>
constexpr T median_by_search(int aperture, const CountReaching& count_reaching) {
  KeyOf<T> median = 0;
  for (unsigned bit = 1U << (8 * sizeof(T) - 1); bit > 0; bit /= 2) {
    const auto higher = static_cast<KeyOf<T>>(median + bit);
    median = count_reaching(higher) > aperture * aperture / 2 ? higher : median;
  }
  return sample_of<T>(median);
}

/// Wider squares would not fit in registers, so the tuned variants have networks only up to here.
inline constexpr int kWidestNetwork = 7;

}  // namespace amasia
