#pragma once

#include <string>

#include "core/kernels/convert_math.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {

template <class From, class To>
Source convert_source(Source source) {
  source.files.insert(source.files.begin(), "convert/common.cl");
  return with_type<To>(with_type<From>(source, "From"), "To");
}

}  // namespace amasia::opencl
