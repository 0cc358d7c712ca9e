#pragma once

#include "core/kernels/bilateral_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

/// common.cl, and then the file with the kernel.
template <class T>
Source bilateral_source(const Bilateral<T>& bilateral, std::string_view file) {
  return {{"bilateral/common.cl", file},
          {{"Sample", std::string(std::is_same_v<T, float> ? "float" : "uchar")}, {"RADIUS", bilateral.radius}}};
}

}  // namespace amasia::opencl
