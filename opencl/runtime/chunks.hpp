#pragma once

#include "core/kernels/runs.hpp"
#include "opencl/runtime/kernel.hpp"

namespace amasia::opencl {

/// The rounds in a frame. See chunks.cl.
inline std::size_t rounds_of(const Runs& runs, const Program& program) {
  constexpr std::size_t kInFlight = 4;
  return ceil_div<std::size_t>(runs.chunks, kInFlight * program.group());
}

}  // namespace amasia::opencl
