#include "amasia/median.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"

namespace amasia {

Size Median::output_size(Size input) const {
  if (aperture != 3 && aperture != 5 && aperture != 7) {
    throw InputError(fmt::format("aperture must be 3, 5 or 7, not {}", aperture));
  }
  return input;
}

}  // namespace amasia
