#pragma once

#include <optional>

#include "core/shared/falloff.h"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// The tuned kernel for large radii. Nothing if the frames are so small that their margins would cost too much.
template <class T>
std::optional<Pipeline> in_pairs(Runtime& runtime, int radius, Falloff falloff, BatchSize size, BatchSize call);

}  // namespace amasia::cuda
