#pragma once

#include <optional>

#include "amasia/srad.hpp"
#include "core/devices/runtime.hpp"

namespace amasia {

/// Iterations go from the output image to `spare`, and back. This is `spare` if the last one ends there.
inline std::optional<ImagePiece> after_turns(const Srad& srad, const ImagePiece& spare) {
  return srad.iterations % 2 == 0 ? std::nullopt : std::optional(spare);
}

}  // namespace amasia
