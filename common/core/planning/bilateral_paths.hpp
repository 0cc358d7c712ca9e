// Which kernel suits a bilateral filter.

#pragma once

#include <type_traits>

#include "amasia/batch.hpp"
#include "amasia/bilateral.hpp"

namespace amasia {

/// Whether scaled levels could underflow. The plain kernels scale only the differences, and take any sigma.
template <class T>
bool is_too_wide_to_scale(const Bilateral<T>& bilateral) {
  return !std::is_integral_v<T> && bilateral.sigma_range > 1e18;
}

/// Up to here, a thread of a GPU has room for all the rows of a disc.
inline constexpr int kLargestRadiusInRegisters = 4;

/// Whether one image leaves a GPU mostly idle, unless each thread has only a pixel or two.
constexpr bool is_small_for_bilateral(BatchSize size, std::size_t compute_units) {
  return size.frames == 1 && size.frame.pixels() <= 6144 * compute_units;
}

}  // namespace amasia
