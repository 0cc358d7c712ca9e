// What both variants share: the index's own launches.

#pragma once

#include "core/planning/measure_stages.hpp"
#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {

template <int GROUP>
struct Indexing {
#include "core/groups/label_index.h"
};

/// Its functions for one thread serve groups of any size.
struct Summing : Indexing<kWarp> {
#include "core/groups/object_sums.h"
};

template <class Index = Summing::LabelIndex>
Index index_in(const LabelIndexMemory& memory) {
  return {memory.tree, memory.bits.get(), memory.ranks.get(), memory.first_rows.get()};
}

Summing::ObjectTable table_in(const LabelIndexMemory& memory, const Operands& operands);

/// With `rank` and `make_rows`.
MeasureSteps index_steps(const Runtime& runtime, const LabelIndexMemory& memory);

/// Without intensities, it has no data.
template <class T>
Plane<const T> intensities_in(const Operands& operands) {
  return kHasIntensities<T> ? plane_of<const T>(operands.input(1)) : Plane<const T>{};
}

}  // namespace amasia::cuda
