#pragma once

#include <type_traits>

namespace amasia {

/// `pixel(c)` is a channel.
template <class T, class Pixel>
constexpr T grey_of(int channels, const Pixel& pixel) {
  if (channels < 3) return pixel(0);
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>((299U * pixel(0) + 587U * pixel(1) + 114U * pixel(2) + 500) / 1000);
  } else {
    return 0.299F * pixel(0) + 0.587F * pixel(1) + 0.114F * pixel(2);
  }
}

}  // namespace amasia
