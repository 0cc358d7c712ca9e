#pragma once

#include "core/kernels/keys.hpp"
#include "core/shared/morphology_pass.h"

namespace amasia {

/// The plain variants' erosion or dilation along one axis.
template <class T, class SampleAt>
constexpr T extreme_along(MorphologyPass pass, const SampleAt& sample_at) {
  auto least = static_cast<KeyOf<T>>(~0U);
  for (int offset = -pass.reach; offset <= pass.reach; ++offset) {
    const auto key = static_cast<KeyOf<T>>(key_of(sample_at(offset)) ^ pass.flip);
    least = key < least ? key : least;
  }
  return sample_of<T>(static_cast<KeyOf<T>>(least ^ pass.flip));
}

template <class T>
constexpr T result_of(MorphologyPass pass, T extreme, T original) {
  return static_cast<T>(MORPHOLOGY_RESULT(pass, extreme, original));
}

}  // namespace amasia
