#pragma once

#include <algorithm>
#include <cstdint>

#include "amasia/batch.hpp"
#include "core/shared/equalized.h"

namespace amasia {

inline constexpr int kLevels = 256;

/// Whether a GPU should give each frame to one small group, which does all the work on it.
constexpr bool are_small_for_histeq(BatchSize size) {
  return size.frame.pixels() <= std::min<std::size_t>(1024 + 16 * size.frames, 16384);
}

}  // namespace amasia
