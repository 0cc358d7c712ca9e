#pragma once

#include "core/operations/any_operation.hpp"
#include "core/plans/pipeline.hpp"

namespace amasia {

/// A chain in one variant. Each step is a stage, and what passes between them shares an arena with their scratch.
Implementation chained(const AnyOperation& chain, std::string_view variant);

/// Adds the signatures' chains, in every variant that has all their steps.
void add_chains(Implementations& all);

}  // namespace amasia
