// Whole numbers up to 2048 are exact in half precision, and one instruction works on two of them.

#pragma once

#include <cuda_fp16.h>

#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {

__device__ inline half2 as_halves(const std::uint32_t& bits) { return reinterpret_cast<const half2&>(bits); }
__device__ inline std::uint32_t bits_of(const half2& halves) { return reinterpret_cast<const std::uint32_t&>(halves); }

/// A row of 16 pixels and `kMargin` more on either side. Element kMargin + i holds pixels i and i + 8, so the
/// neighbours of a pair are the elements beside it.
template <int kMargin>
using HalfPairs = Array<half2, 8 + 2 * kMargin>;

/// What a grey level counts as. A byte under the exponent of 1024, or of 4, needs no conversion, and the bias cancels.
enum class Unit : std::uint8_t { one = 0x64, one_256th = 0x44 };

/// `words` holds the 16 pixels with one word on either side.
template <int kMargin, Unit kUnit>
__device__ HalfPairs<kMargin> to_half_pairs(const Array<std::uint32_t, 6>& words) {
  constexpr std::uint32_t kExponents = static_cast<std::uint32_t>(kUnit) * 0x01010101;
  HalfPairs<kMargin> pairs;
#pragma unroll
  for (int i = 0; i < 8 + 2 * kMargin; ++i) {
    const int byte = 4 - kMargin + i;
    const std::uint32_t two_pairs = __byte_perm(words[byte / 4], words[byte / 4 + 2], select_interleaved(byte % 4 / 2));
    const std::uint32_t biased = __byte_perm(two_pairs, kExponents, select_widened(byte % 2 * 2, byte % 2 * 2 + 1));
    pairs[i] = as_halves(biased);
  }
  return pairs;
}

/// The 3x3 Sobel sums of consecutive rows. There are `kMargin` pairs on either side of the 16 pixels.
template <int kMargin, Unit kUnit>
class SobelRows {
 public:
  struct Gradients {
    HalfPairs<kMargin> x, y;
  };

  /// Takes the next row, and returns the sums of the one before it, which mean nothing for the first two.
  __device__ Gradients advance(const Array<std::uint32_t, 6>& words) {
    const HalfPairs<kMargin + 1> below = to_half_pairs<kMargin + 1, kUnit>(words);
    const auto down = [&](int i) { return below[i] - above_[i]; };
    Gradients sums;
#pragma unroll
    for (int i = 0; i < 8 + 2 * kMargin; ++i) {
      const half2 across = below[i + 2] - below[i];
      sums.x[i] = smooth(across_above_[i], across_here_[i], across);
      sums.y[i] = smooth(down(i), down(i + 1), down(i + 2));
      across_above_[i] = across_here_[i];
      across_here_[i] = across;
    }
    above_ = here_;
    here_ = below;
    return sums;
  }

 private:
  __device__ static half2 smooth(half2 a, half2 b, half2 c) { return __hfma2(b, __float2half2_rn(2), a + c); }

  HalfPairs<kMargin + 1> above_{}, here_{};
  HalfPairs<kMargin> across_above_{}, across_here_{};
};

}  // namespace amasia::cuda
