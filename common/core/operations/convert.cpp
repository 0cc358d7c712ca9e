#include "amasia/convert.hpp"

#include <fmt/format.h>

#include <cmath>

#include "amasia/error.hpp"

namespace amasia {
namespace {

void check_window(double low, double high) {
  // Within these, neither a float's distance from a bound nor the window's scale can overflow.
  constexpr double kFarthest = 1e30;
  constexpr double kNarrowest = 1e-30;
  for (const double bound : {low, high}) {
    if (std::isnan(bound) || std::abs(bound) > kFarthest) {
      throw InputError(fmt::format("low and high must be finite, from {} to {}, not {}", -kFarthest, kFarthest, bound));
    }
  }
  if (std::abs(high - low) < kNarrowest) {
    throw InputError(fmt::format("the window from {} to {} is empty: low and high must be at least {} apart", low, high,
                                 kNarrowest));
  }
}

}  // namespace

template <class From, class To>
Size Convert<From, To>::output_size(Size input) const {
  check_window(low, high);
  return input;
}

template struct Convert<std::uint8_t, std::uint8_t>;
template struct Convert<std::uint16_t, std::uint8_t>;
template struct Convert<float, std::uint8_t>;
template struct Convert<std::uint8_t, float>;
template struct Convert<std::uint16_t, float>;
template struct Convert<float, float>;

}  // namespace amasia
