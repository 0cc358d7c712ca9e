#pragma once

#include <concepts>
#include <cstdint>

#include "amasia/image.hpp"

namespace amasia {

/// Changes the sample type, as 255 (v - low) / (high - low). A float result is not clamped. An 8-bit one is rounded
/// half up and clamped, and NaN gives 0. The default window keeps every level exactly.
template <class From, class To>
struct Convert {
  static_assert(std::same_as<From, std::uint8_t> || std::same_as<From, std::uint16_t> || std::same_as<From, float>);
  static_assert(std::same_as<To, std::uint8_t> || std::same_as<To, float>);

  using Input = From;
  using Output = To;
  static constexpr int kInputs = 1;

  double low = 0;     ///< the value that becomes 0
  double high = 255;  ///< the value that becomes 255; below `low`, it gives a negative image

  [[nodiscard]] Size output_size(Size input) const;
};

}  // namespace amasia
