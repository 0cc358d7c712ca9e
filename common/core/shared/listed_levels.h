#pragma once

#include "core/shared/dialect.h"

/// A bit for each level of 16 bits. A spare word after every 32 spreads the threads' shares over the banks.
#define LEVEL_WORDS 2048
#define SPACED_LEVEL_WORDS (LEVEL_WORDS + LEVEL_WORDS / 32)

/// The bits, their ranks in 16 bits each, and a word for each level that a frame can have.
#define LISTED_LEVELS_WORDS(pixels) (SPACED_LEVEL_WORDS * 3 / 2 + (pixels))
