// The tuned median for squares that are too wide for a network.

#pragma once

#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

/// In histograms.cpp.
Pipeline wide_median(Runtime& runtime, int aperture, BatchOf<std::uint8_t> size, Workspace& workspace);
/// In ranks.cpp, for 16-bit and float samples.
template <class T>
Pipeline wide_median(Runtime& runtime, int aperture, BatchOf<T> size, Workspace& workspace);

}  // namespace amasia::openmp
