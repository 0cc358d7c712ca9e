#pragma once

#include "core/planning/measure_stages.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {

/// A variant's file, which has the kernels `mark` and `sum`.
template <class T>
Source measure_source(const char* file) {
  using Sample = std::conditional_t<kHasIntensities<T>, T, std::uint8_t>;
  return with_type<Sample>({{"measure/index.cl", file}, {{"HAS_INTENSITIES", int{kHasIntensities<T>}}}});
}

/// `strips` is the last argument of both kernels.
Pipeline measure_with(Runtime& runtime, const Program& program, Range range, Strips strips, BatchSize size,
                      Workspace& workspace);

}  // namespace amasia::opencl
