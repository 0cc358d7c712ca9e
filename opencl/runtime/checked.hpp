#pragma once

#include <CL/opencl.hpp>

#include "opencl/runtime/errors.hpp"

namespace amasia::opencl {

/// Constructs an OpenCL object whose last argument is where its status goes.
template <class Object, class... Arguments>
Object create(std::string_view action, const Arguments&... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(arguments..., &status);
  check(status, action);
  return object;
}

/// `object.getInfo<kName>()`, checked.
template <auto kName, class Object>
auto info_of(const Object& object) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<kName>(&status);
  check(status, "answer a query");
  return value;
}

}  // namespace amasia::opencl
