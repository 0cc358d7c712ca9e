#pragma once

#include "core/devices/surfaces.hpp"

namespace amasia {

/// Copies between two batches of one size in host memory. One thread could not keep up with a GPU's link. `threads` is
/// 0 for OpenMP's default.
void copy_on_host(const Surface& from, const Surface& to, int threads);

}  // namespace amasia
