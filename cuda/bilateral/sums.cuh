// What the tuned kernels share.

#pragma once

#include "core/kernels/bilateral_math.hpp"
#include "cuda/runtime/words.cuh"

namespace amasia::cuda {

/// `spatial` is the exponent for a difference of 0.
__device__ inline float weight_of(float difference, float spatial) {
  return fast_power_of_two(fmaf(-difference, difference, spatial));
}

/// scaled_level(), with the bound in one instruction where there is one.
__device__ inline float scaled_float(float level, float scale) {
#if __CUDA_ARCH__ >= 860
  asm("min.NaN.xorsign.abs.f32 %0, %1, %2;" : "=f"(level) : "f"(level * scale), "f"(kFarthestScaled));
  return level;
#else
  return scaled_level(level, scale);
#endif
}

struct WeightedSums {
  float weights = 1;  ///< with the centre's own
  float pull = 0;     ///< the weighted differences from the centre

  __device__ void add(float weight, float difference) {
    weights += weight;
    pull = fmaf(weight, difference, pull);
  }

  /// As a float, or as a rounded level in the low bits.
  template <class T>
  __device__ std::uint32_t mean(float centre, Falloff falloff) const {
    const float scaled = centre + __fdividef(pull, weights);
    return __float_as_uint(fmaf(scaled, falloff.unscale, std::is_integral_v<T> ? 0x1p23F : 0));
  }

  /// Such a float must come out as it went in, since it may mean "no data". Scaling has rounded or bounded it.
  __device__ bool is_unmoved() const { return pull == 0; }

  template <class T>
  __device__ T sample(float centre, const T& pixel, Falloff falloff) const {
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(mean<T>(centre, falloff));
    else
      return is_unmoved() ? pixel : __uint_as_float(mean<T>(centre, falloff));
  }
};

}  // namespace amasia::cuda
