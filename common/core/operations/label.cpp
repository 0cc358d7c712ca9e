#include "amasia/label.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"

namespace amasia {

Size Label::output_size(Size input) const {
  if (threshold < 0 || threshold > 255) {
    throw InputError(fmt::format("threshold must be from 0 to 255, not {}", threshold));
  }
  if (connectivity != 4 && connectivity != 8) {
    throw InputError(fmt::format("connectivity must be 4 or 8, not {}", connectivity));
  }
  return input;
}

}  // namespace amasia
