// What only CUDA's driver interface can tell.

#pragma once

#include <string>

#include "core/runtime.hpp"

namespace amasia::cuda {

/// True if all rows start on 16-byte boundaries, and the allocation reaches to the boundary after the last.
bool is_aligned(const Surface& surface);

/// Of a MIG instance, its own and not its GPU's.
std::string uuid_of(int device);

}  // namespace amasia::cuda
