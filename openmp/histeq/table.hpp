#pragma once

#include <array>
#include <cstdint>

#include "core/kernels/histeq_math.hpp"

namespace amasia::openmp {

using Table = std::array<std::uint8_t, kLevels>;

inline Table build_table(const std::uint32_t* counts, std::size_t pixels) {
  Table table{};
  std::uint32_t up_to = 0;
  std::uint32_t lowest = 0;
  for (unsigned level = 0; level < kLevels; ++level) {
    up_to += counts[level];
    if (lowest == 0) lowest = up_to;
    table[level] = equalized(level, up_to, lowest, static_cast<std::uint32_t>(pixels));
  }
  return table;
}

}  // namespace amasia::openmp
