#pragma once

#include "core/planning/runs.hpp"
#include "opencl/runtime/kernel.hpp"
#include "opencl/runtime/shapes.hpp"

namespace amasia::opencl {

inline ShapeParameter chunks_in_flight() { return {"in_flight", {1, 2, 4, 8}}; }

/// The rounds in a frame. See chunks.cl.
inline std::size_t rounds_of(const Runs& runs, const Program& program, int in_flight) {
  return ceil_div<std::size_t>(runs.chunks, static_cast<std::size_t>(in_flight) * program.group());
}

}  // namespace amasia::opencl
