#pragma once

#include <cstdint>
#include <optional>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// A Gaussian blur with replicated borders, of which every `factor`-th row and column is kept.
template <class T>
struct Downsample {
  using Input = T;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample>;

  int factor = 2;                 ///< 1 to 32
  std::optional<double> sigma{};  ///< 0, for no blur, to 32; the factor if empty
};

}  // namespace amasia
