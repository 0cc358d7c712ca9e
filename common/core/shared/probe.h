#pragma once

#include "core/shared/dialect.h"

// NOLINTBEGIN(modernize-*, performance-enum-size): it is OpenCL C too

SHARED_BEGIN

/// The kernels that measure a device's peak rates. Each takes every word of a buffer through some rounds.
enum ProbeKind {
  kProbeCache,        ///< adds a word of a table
  kProbeFloat,        ///< multiplies a float by `one`, and adds `one`
  kProbeMinMax,       ///< keeps both halves from `round` + 1 to kProbeHighest - `round`
  kProbeExponential,  ///< makes a float x into 2^-x
  kProbeAtomic,       ///< adds 1 to it, as to a bin of a group's histogram
};

enum { kProbeHighest = 32767 };

// NOLINTEND(modernize-*, performance-enum-size)

SHARED_STRUCT(Probe) {
  int kind;
  unsigned rounds;
  float one;             ///< no compiler can know what it is
  unsigned table_words;  ///< a power of two
};

SHARED_END
