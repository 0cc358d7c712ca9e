#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "core/shared/order.h"

namespace amasia {

/// An unsigned integer of the sample's size, which sorts as the median and morphology sort the sample.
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

}  // namespace amasia
