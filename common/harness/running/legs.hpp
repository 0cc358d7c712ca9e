#pragma once

#include <functional>

#include "harness/running/progress.hpp"
#include "harness/verification.hpp"

namespace amasia {

/// Verifies an iteration a few steps at a time. The variant's own result after n steps, advanced by the reference, must
/// match its result after that many more, all the way from `input` to `output`. `run(operation)` gives its result for
/// a shorter operation on that input.
Agreement verify_in_legs(const Problem& problem, const Legs& legs, const AnyImage& input, const AnyImage& output,
                         const std::function<AnyImage(const std::any& operation)>& run, const Say& say);

}  // namespace amasia
