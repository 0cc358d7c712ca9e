#pragma once

#include <functional>

#include "harness/running/progress.hpp"
#include "harness/verification.hpp"

namespace amasia {

/// Gives the variant's own result for a shorter operation on the same input.
using RunShorter = std::function<AnyImage(const AnyOperation& operation)>;

/// The last word on an output whose comparison with the reference gave `whole`. An iteration that misses its tolerance
/// is halved into legs, and so is a leg that misses, down to a few steps. In a leg, the reference advances the
/// variant's own result at its start, and must match the variant's result at its end.
Agreement verify_in_legs(const Problem& problem, const Agreement& whole, const AnyImage& input, const AnyImage& output,
                         const RunShorter& run, const Say& say);

}  // namespace amasia
