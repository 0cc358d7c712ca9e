#include "amasia/canny.hpp"

#include <fmt/format.h>

#include <cmath>

#include "amasia/error.hpp"

namespace amasia {
namespace {

void check_thresholds(double low, double high) {
  for (const double threshold : {low, high}) {
    if (!std::isfinite(threshold) || threshold < 0) {
      throw InputError(fmt::format("the thresholds low and high must be finite numbers from 0 up, not {}", threshold));
    }
  }
}

}  // namespace

Size Canny::output_size(Size input) const {
  check_thresholds(low, high);
  if (aperture != 3 && aperture != 5 && aperture != 7) {
    throw InputError(fmt::format("aperture must be 3, 5 or 7, not {}", aperture));
  }
  return input;
}

Size CannyFromGradients::output_size(Size input) const {
  check_thresholds(low, high);
  return input;
}

}  // namespace amasia
