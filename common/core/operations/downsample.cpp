#include "core/operations/downsample.hpp"

#include <fmt/format.h>

#include <cmath>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"

namespace amasia {

template <class T>
Size Downsample<T>::output_size(Size input) const {
  if (factor < 1 || factor > kLargestFactor) {
    throw InputError(fmt::format("factor must be from 1 to {}, not {}", kLargestFactor, factor));
  }
  if (sigma && (std::isnan(*sigma) || *sigma < 0 || *sigma > kLargestSigma)) {
    throw InputError(fmt::format("sigma must be from 0 to {}, not {}", kLargestSigma, *sigma));
  }
  const auto step = static_cast<std::size_t>(factor);
  return {ceil_div(input.rows, step), ceil_div(input.cols, step)};
}

template struct Downsample<std::uint8_t>;
template struct Downsample<float>;

}  // namespace amasia
