#pragma once

#include <array>
#include <string>

#include "amasia/samples.hpp"

namespace amasia::python {

/// NumPy's name.
inline std::string dtype_of(SampleType type) {
  constexpr std::array kKinds = {"uint", "int", "float", "void"};
  return kKinds.at(static_cast<std::size_t>(type.kind)) + std::to_string(8 * type.bytes);
}

}  // namespace amasia::python
