#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// A table's memory starts with this, and its rows follow.
SHARED_STRUCT(TableHeader) {
  unsigned long count;     ///< of all the rows. None is written beyond the capacity
  unsigned refused_label;  ///< one that is out of range, or 0
  unsigned unused;
};

SHARED_END
