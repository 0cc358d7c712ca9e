// How GPU kernels divide a batch among their threads.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "amasia/batch.hpp"
#include "core/arithmetic.hpp"
#include "core/shared/strips.h"

namespace amasia {

/// Kernels number their pieces of work in 31 bits. Throws InputError for more.
std::uint32_t checked_count(std::size_t pieces);

Strips cut_into_strips(BatchSize size, int cols, int rows);

/// The height of strips that gives each of `threads` at most one, or else a whole frame's height.
int rows_for_one_wave(BatchSize size, int cols, std::size_t threads);

inline constexpr int kAnyHeight = 1 << 24;

/// What a kernel's strips may be like.
struct StripShape {
  int cols;
  int warm_up;  ///< what starting a strip costs, in rows
  int tallest = kAnyHeight;
  int multiple = 1;  ///< of the height
};

/// The strips that `threads`, which run at once, get through soonest. Tall ones warm up less often, and short ones
/// leave fewer threads idle in the last wave.
Strips quickest_strips(BatchSize size, const StripShape& shape, std::size_t threads);

}  // namespace amasia
