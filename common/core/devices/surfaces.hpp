// Where a Surface's pixels lie.

#pragma once

#include "amasia/device.hpp"

namespace amasia {

using detail::Surface;

/// Throws InputError unless the surface has memory, a size within the limits, and strides that suit that size.
void check_layout(const Surface& surface);

/// Rectangles that lie side by side in one image, and frames that alternate in one batch, do not overlap, although
/// their address ranges do. Both surfaces are in one buffer, or their handles are addresses.
bool overlap(const Surface& a, const Surface& b);
bool frames_overlap(const Surface& surface);

/// Whether the frames follow each other as the rows of one tall image would.
inline bool is_stacked(const Surface& surface) {
  return surface.frames == 1 || surface.frame_pitch == surface.size.rows * surface.pitch;
}

}  // namespace amasia
