#pragma once

#include "core/planning/colour_tasks.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {

/// common.cl, and then the file with the kernel.
template <class T>
Source colour_source(const ColourTask& task, std::string_view file) {
  return with_type<T>({{"colour/common.cl", file}, {{"CHANNELS", task.channels}, {"TASK", task.name()}}});
}

}  // namespace amasia::opencl
