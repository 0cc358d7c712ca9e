#pragma once

#include <string>
#include <string_view>

#include "core/kernels/convert_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

template <class From, class To>
Program compile_convert(Runtime& runtime, std::string_view file, std::size_t group) {
  const auto type_of = [](std::size_t bytes) -> std::string {
    if (bytes == sizeof(float)) return "float";
    return bytes == 1 ? "uchar" : "ushort";
  };
  return runtime.compile({{"convert/common.cl", file},
                          {{"From", type_of(sizeof(From))},
                           {"To", type_of(sizeof(To))},
                           {"FROM_BYTES", int{sizeof(From)}},
                           {"TO_BYTES", int{sizeof(To)}}},
                          group});
}

}  // namespace amasia::opencl
