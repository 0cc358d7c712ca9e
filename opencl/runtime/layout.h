#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// Follows a batch's pointer in a kernel's parameters. It describes the first frame, in samples. A kernel never assigns
/// to it, since PoCL would share the change among its work-items.
SHARED_STRUCT(Layout) {
  unsigned long offset;
  unsigned long frame_stride;
  // The batch's first pixel, and the place after its last.
  unsigned long begin;
  unsigned long end;
  unsigned stride;
  int rows;
  int cols;
  int aligned;  ///< every row starts on a 16-byte boundary, and can be read up to the next one after its end
};

SHARED_END
