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
  ImagePiece whole_map;
  std::size_t first;
  std::size_t frames;
  Piece<std::uint32_t> queue;
  ImagePiece length;

  [[nodiscard]] Surface map() const { return select_frames(whole_map.surface(), first, frames); }
};

inline std::vector<CannySlice> cut_into_slices(Workspace& workspace, const ImagePiece& map) {
  const auto [frames, size] = map.size();
  const std::size_t most = std::numeric_limits<std::uint32_t>::max() / size.pixels();
  std::vector<CannySlice> slices;
  for (std::size_t first = 0; first < frames; first += most) {
    const std::size_t count = std::min(most, frames - first);
    slices.push_back({map, first, count, workspace.scratch<std::uint32_t>(count * size.pixels()),
                      workspace.scratch_image<std::uint32_t>(Size{1, 1})});
  }
  return slices;
}

/// Calls `spread(begin, end)` for the entries that the round before added, until there are none.
template <class Spread>
void for_each_round(Runtime& runtime, const CannySlice& slice, const Spread& spread) {
  for (std::uint32_t begin = 0, end = 0; (end = read_value<std::uint32_t>(runtime, slice.length.surface())) > begin;
       begin = end) {
    spread(begin, end);
  }
}

}  // namespace amasia
