#include "core/operations/srad.hpp"

#include <fmt/format.h>

#include <cmath>

#include "amasia/error.hpp"

namespace amasia {

Size Srad::output_size(Size input) const {
  check_size(input);
  if (iterations < 0) throw InputError(fmt::format("iterations must be 0 or more, not {}", iterations));
  if (std::isnan(lambda) || lambda <= 0 || lambda > 1) {
    throw InputError(fmt::format("lambda must be above 0 and at most 1, not {}", lambda));
  }
  const auto [top, bottom, left, right] = region_of(*this, input);
  if (top > bottom || left > right || bottom >= input.rows || right >= input.cols) {
    throw InputError(fmt::format("the roi {},{},{},{} must have R1 <= R2 <= {} and C1 <= C2 <= {}", top, bottom, left,
                                 right, input.rows - 1, input.cols - 1));
  }
  return input;
}

}  // namespace amasia
