#pragma once

#include "core/kernels/bilateral_math.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {

/// common.cl, and then the file with the kernel.
template <class T>
Source bilateral_source(const Bilateral<T>& bilateral, std::string_view file) {
  return with_type<T>({{"bilateral/common.cl", file}, {{"RADIUS", bilateral.radius}}});
}

}  // namespace amasia::opencl
