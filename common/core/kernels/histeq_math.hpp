#pragma once

#include <cstdint>

namespace amasia {

inline constexpr int kLevels = 256;

/// The table's entry for `level`, for the C++ and CUDA variants. `up_to` counts the pixels at or below it, and `lowest`
/// those at the lowest level present.
constexpr std::uint8_t equalized(unsigned level, std::uint32_t up_to, std::uint32_t lowest, std::uint32_t pixels) {
  const std::uint64_t rest = pixels - lowest;
  if (rest == 0 || up_to == 0) return static_cast<std::uint8_t>(level);
  return static_cast<std::uint8_t>((255 * std::uint64_t{up_to - lowest} + rest / 2) / rest);
}

}  // namespace amasia
