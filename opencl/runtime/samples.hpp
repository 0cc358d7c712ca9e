#pragma once

#include <cstdint>
#include <string>

#include "core/text/sample_names.hpp"
#include "core/text/text.hpp"
#include "opencl/runtime/compiler.hpp"

namespace amasia::opencl {

constexpr const char* type_in_kernels(std::uint8_t /*sample*/) { return "uchar"; }
constexpr const char* type_in_kernels(std::uint16_t /*sample*/) { return "ushort"; }
constexpr const char* type_in_kernels(std::int16_t /*sample*/) { return "short"; }
constexpr const char* type_in_kernels(float /*sample*/) { return "float"; }

/// Tells a program a sample type. For the name "Sample" and 8 bits, `Sample` is uchar, SAMPLE_BYTES is 1, and so is
/// SAMPLE_IS_U8, while SAMPLE_IS_F32 is 0. A program ends with #error for a type that it has no way for.
template <class T>
Source with_type(Source source, const std::string& name = "Sample") {
  const std::string prefix = upper_case(name);
  source.constants.emplace_back(name, std::string(type_in_kernels(T{})));
  source.constants.emplace_back(prefix + "_BYTES", int{sizeof(T)});
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::of<std::int16_t>(), SampleType::f32})
    source.constants.emplace_back(prefix + "_IS_" + upper_case(name_of(type)), int{type == SampleType::of<T>()});
  return source;
}

}  // namespace amasia::opencl
