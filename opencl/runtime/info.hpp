#pragma once

#include <CL/opencl.hpp>

#include "opencl/runtime/kernel.hpp"

namespace amasia::opencl {

/// `object.getInfo<kName>()`, checked.
template <auto kName, class Object>
auto info_of(const Object& object) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<kName>(&status);
  check(status, "answer a query");
  return value;
}

}  // namespace amasia::opencl
