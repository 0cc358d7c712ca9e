// The work queues of plain Canny on a GPU.

#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/devices/runtime.hpp"

namespace amasia {

/// Frames that share a queue. It numbers pixels in 32 bits, so only a batch of 2^32 pixels needs a second slice.
struct CannySlice {
  Surface map;
  Memory queue;
  OwnedSurface length;
};

inline std::vector<CannySlice> cut_into_slices(Runtime& runtime, const Surface& map) {
  const std::size_t most = std::numeric_limits<std::uint32_t>::max() / map.size.pixels();
  std::vector<CannySlice> slices;
  for (std::size_t first = 0; first < map.frames; first += most) {
    const Surface own = select_frames(map, first, std::min(most, map.frames - first));
    slices.push_back({own, runtime.allocate(own.batch_size().pixels() * sizeof(std::uint32_t)),
                      runtime.allocate_image(Size{1, 1}, sizeof(std::uint32_t))});
  }
  return slices;
}

/// Calls `spread(begin, end)` for the entries that the round before added, until there are none.
template <class Spread>
void for_each_round(Runtime& runtime, const CannySlice& slice, const Spread& spread) {
  for (std::uint32_t begin = 0, end = 0; (end = read_value<std::uint32_t>(runtime, slice.length.surface)) > begin;
       begin = end) {
    spread(begin, end);
  }
}

}  // namespace amasia
