#pragma once

#include <string>

#include "core/kernels/convert_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

template <class From, class To>
Source convert_source(Source source) {
  const auto type_of = [](std::size_t bytes) -> std::string {
    if (bytes == sizeof(float)) return "float";
    return bytes == 1 ? "uchar" : "ushort";
  };
  source.files.insert(source.files.begin(), "convert/common.cl");
  source.constants.insert(source.constants.end(), {{"From", type_of(sizeof(From))},
                                                   {"To", type_of(sizeof(To))},
                                                   {"FROM_BYTES", int{sizeof(From)}},
                                                   {"TO_BYTES", int{sizeof(To)}}});
  return source;
}

}  // namespace amasia::opencl
