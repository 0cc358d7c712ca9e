#pragma once

#include <optional>

#include "amasia/srad.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// Nothing if a frame does not fit a cluster's shared memory, or would be slower there.
std::optional<Pipeline> srad_on_chip(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace);

}  // namespace amasia::cuda
