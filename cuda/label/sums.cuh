// Both variants number the roots by running sums: first inside each segment of a frame, and then over the segments.

#pragma once

#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {

/// Replaces each segment's total with the sum of the earlier ones in its frame. A second output gets each frame's sum.
void sum_earlier_segments(const Runtime& runtime, unsigned* totals, unsigned segments, const Operands& images,
                          bool overlap = false);

}  // namespace amasia::cuda
