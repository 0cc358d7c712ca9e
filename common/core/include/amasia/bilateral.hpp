#pragma once

#include <concepts>
#include <cstdint>

#include "amasia/image.hpp"

namespace amasia {

/// Smoothing that keeps edges: the mean of the disc around each pixel, in which a neighbour counts less the further
/// away it is, and the more its level differs. Borders are replicated.
template <class T>
struct Bilateral {
  static_assert(std::same_as<T, std::uint8_t> || std::same_as<T, float>);

  using Input = T;
  using Output = T;
  static constexpr int kInputs = 1;

  int radius = 4;           ///< of the disc, 1 to 15
  double sigma_space = 3;   ///< in pixels, above 0
  double sigma_range = 30;  ///< in grey levels, above 0

  [[nodiscard]] Size output_size(Size input) const;
};

}  // namespace amasia
