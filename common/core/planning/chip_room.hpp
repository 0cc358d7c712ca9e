#pragma once

#include <cstddef>

namespace amasia {

/// What a device offers a kernel that keeps its pixels on the chip.
struct ChipRoom {
  int compute_units;
  std::size_t bytes;    ///< on each
  int most_threads;     ///< in a group
  int most_groups = 1;  ///< that can share a frame
};

}  // namespace amasia
