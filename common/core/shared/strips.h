#pragma once

#include "core/shared/divisor.h"

SHARED_BEGIN

SHARED_STRUCT(Pixel) {
  unsigned frame;
  int y;
  int x;
};

/// A batch cut into strips of `cols` by `rows` pixels. They are numbered along the rows, and then frame after frame, so
/// that one launch fills a GPU whatever a frame's size.
SHARED_STRUCT(Strips) {
  int cols;
  int rows;
  Divisor across;
  Divisor in_frame;
  unsigned count;
};

/// The strip's first pixel. It may lie to the right of the frame, and lies below it for a number past the last.
SHARED_FUNCTION Pixel corner_of(Strips strips, unsigned strip) {
  const int below_any_frame = 1 << 25;
  const Quotient frame = divide(strip, strips.in_frame);
  const Quotient band = divide(frame.remainder, strips.across);
  const Pixel corner = {frame.quotient,
                        strip < strips.count ? SHARED_CAST(int, band.quotient) * strips.rows : below_any_frame,
                        SHARED_CAST(int, band.remainder) * strips.cols};
  return corner;
}

SHARED_END
