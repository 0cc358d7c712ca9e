#pragma once

#include <cstdint>
#include <optional>

#include "amasia/image.hpp"

namespace amasia {

/// A Gaussian blur with replicated borders, of which every `factor`-th row and column is kept. T is std::uint8_t or
/// float.
template <class T>
struct Downsample {
  using Input = T;
  using Output = T;
  static constexpr int kInputs = 1;

  int factor = 2;                 ///< 1 to 32
  std::optional<double> sigma{};  ///< 0, for no blur, to 32; the factor if empty

  [[nodiscard]] Size output_size(Size input) const;
};

}  // namespace amasia
