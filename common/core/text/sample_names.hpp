#pragma once

#include <array>
#include <string>

#include "amasia/samples.hpp"

namespace amasia {

/// Such as "u8" or "f32".
inline std::string name_of(SampleType type) {
  constexpr std::array kLetters = {"u", "i", "f", "b"};
  return kLetters.at(static_cast<std::size_t>(type.kind)) + std::to_string(8 * type.bytes);
}

}  // namespace amasia
