#pragma once

#include <cstdint>

#include "amasia/convert.hpp"

namespace amasia {

template <class... From>
struct Conversions {
  /// Calls `function` with one of each.
  template <class Function>
  static auto give_to(const Function& function) {
    return function(Convert<From, std::uint8_t>{}..., Convert<From, std::uint16_t>{}..., Convert<From, float>{}...);
  }
};
using AllConversions = Conversions<std::uint8_t, std::uint16_t, std::int16_t, float>;

}  // namespace amasia
