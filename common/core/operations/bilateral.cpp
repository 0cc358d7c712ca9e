#include "core/operations/bilateral.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "amasia/error.hpp"

namespace amasia {

template <class T>
Size Bilateral<T>::output_size(Size input) const {
  if (radius < 1 || radius > kLargestBilateralRadius) {
    throw InputError(fmt::format("radius must be from 1 to {}, not {}", kLargestBilateralRadius, radius));
  }
  for (const auto& [name, sigma] : {std::pair("sigma_space", sigma_space), std::pair("sigma_range", sigma_range)}) {
    if (!std::isfinite(sigma) || sigma <= 0) {
      throw InputError(fmt::format("{} must be finite and above 0, not {}", name, sigma));
    }
  }
  return input;
}

template struct Bilateral<std::uint8_t>;
template struct Bilateral<float>;

}  // namespace amasia
