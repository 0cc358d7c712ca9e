// 65536 counts do not fit on a GPU's chip, but real frames use few of them. So a group counts in slots, and each slot
// belongs to the first level that asks for it. The other levels go straight to the frame's counts.

#pragma once

#include "core/shared/dialect.h"

#define COUNT_SLOTS 4096

SHARED_BEGIN

/// Levels that are a round number apart do not compete.
SHARED_FUNCTION unsigned slot_of(unsigned level) { return (level + level / COUNT_SLOTS * 1237) % COUNT_SLOTS; }

// A slot has its level's top four bits over its count, and is 0 while it is free.
SHARED_FUNCTION unsigned first_count_of(unsigned level) { return level / COUNT_SLOTS << 28 | 1; }
SHARED_FUNCTION bool is_counting(unsigned content, unsigned level) { return content >> 28 == level / COUNT_SLOTS; }
SHARED_FUNCTION unsigned count_in(unsigned content) { return content & 0x0FFFFFFF; }
SHARED_FUNCTION unsigned level_counted(unsigned slot, unsigned content) {
  return (content >> 28) * COUNT_SLOTS + (slot - (content >> 28) * 1237) % COUNT_SLOTS;
}

SHARED_END
