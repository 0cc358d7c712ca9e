// Chooses the tiles of core/groups/packed_tile.h.

#pragma once

#include <cstddef>
#include <optional>

#include "core/devices/surfaces.hpp"
#include "core/planning/chip_room.hpp"
#include "core/planning/strips.hpp"
#include "core/shared/packed_tiles.h"

namespace amasia {

inline constexpr int kMostPackedThreads = 256;
// The tallest strips of the filters that have such tiles.
inline constexpr int kPackedSobelRows = 7;
inline constexpr int kPackedMedianRows = 12;

/// Nothing if the rows are too wide for a group, or the batch is too small to fill the device. `shape.cols` are 16
/// bytes.
std::optional<PackedTiles> packed_tiles_for(BatchSize size, const StripShape& shape, const ChipRoom& chip);

inline unsigned count_of(const PackedTiles& tiles) { return ceil_div(tiles.strips.count, tiles.strips_in_tile); }
inline unsigned threads_for(const PackedTiles& tiles) { return round_up(tiles.strips_in_tile, 32U); }

}  // namespace amasia
