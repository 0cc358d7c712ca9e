// Chooses the tiles of core/groups/srad_tile.h.

#pragma once

#include <cstddef>
#include <optional>

#include "amasia/batch.hpp"
#include "amasia/srad.hpp"
#include "core/planning/chip_room.hpp"
#include "core/shared/srad_tiles.h"

namespace amasia {

/// On a compute unit, since each takes 64 registers.
inline constexpr int kMostSradThreads = 1024;

/// The tiles that should be quickest, or nothing if the frames should go through memory.
std::optional<SradTiles> srad_tiles_for(const Srad& srad, BatchSize size, const ChipRoom& chip);

int threads_for(const SradTiles& tiles);
/// For both copies, with their rings.
std::size_t room_bytes_for(const SradTiles& tiles);

}  // namespace amasia
