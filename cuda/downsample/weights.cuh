#pragma once

#include <algorithm>

#include "core/planning/blur.hpp"

namespace amasia::cuda {

/// A Blur as a kernel's parameter.
struct Weights {
  int factor;
  int radius;
  float values[2 * kLargestRadius + 1]{};

  explicit Weights(const Blur& blur) : factor(blur.factor), radius(blur.radius()) {
    std::copy(blur.weights.begin(), blur.weights.end(), values);
  }
};

}  // namespace amasia::cuda
