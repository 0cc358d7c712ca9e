#pragma once

#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// The tuned median for squares that are too wide for a network.
template <class T>
Pipeline wide_median(Runtime& runtime, int aperture, BatchSize size, Workspace& workspace);

}  // namespace amasia::cuda
