#pragma once

#include <bit>
#include <cstdint>

#include "core/shared/order.h"

namespace amasia {

/// An unsigned integer of the sample's size, which sorts as the median sorts the sample.
constexpr std::uint8_t key_of(std::uint8_t sample) { return sample; }
constexpr std::uint16_t key_of(std::uint16_t sample) { return sample; }
constexpr std::uint32_t key_of(float sample) { return key_of_float(std::bit_cast<std::uint32_t>(sample)); }

template <class T>
using KeyOf = decltype(key_of(T{}));

template <class T>
constexpr T sample_of(KeyOf<T> key) {
  if constexpr (std::is_same_v<T, KeyOf<T>>) {
    return key;
  } else {
    return std::bit_cast<T>(float_of_key(key));
  }
}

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
