#pragma once

#include "amasia/morphology.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

/// In bytes. Up to here, a row is not worth the calls that it would take by itself.
inline constexpr std::size_t kWidestNarrowRow = 200;

template <class T>
Pipeline narrow_morphology(Team team, const Morphology& morphology, BatchOf<T> size, Workspace& workspace);

}  // namespace amasia::openmp
