// The blur as the downsampling variants apply it. The reference derives its own weights.

#pragma once

#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <vector>

#include "amasia/downsample.hpp"

namespace amasia {

struct Blur {
  int factor = 1;
  /// An odd number of them. For 8-bit images they are whole numbers that sum to 256, so that the two passes stay below
  /// 2^24 and are exact in float32 too.
  std::vector<float> weights;

  [[nodiscard]] int radius() const { return static_cast<int>(weights.size() / 2); }
  /// 0 beyond the radius.
  [[nodiscard]] float at(int offset) const {
    return std::abs(offset) > radius() ? 0 : weights[weights.size() / 2 + static_cast<std::size_t>(std::abs(offset))];
  }
};

inline constexpr int kLargestRadius = 96;

Blur make_blur(int factor, double sigma, bool integers);

template <class T>
Blur blur_of(const Downsample<T>& downsample) {
  return make_blur(downsample.factor, downsample.sigma.value_or(downsample.factor), std::is_integral_v<T>);
}

/// The output sample for the weighted sum of both passes.
template <class T>
constexpr T blurred_sample(float sum) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>((static_cast<int>(sum) + 32768) >> 16);
  } else {
    return sum;
  }
}

// The GPUs' streaming kernels go down the input in steps of `factor` rows, each ending at a kept row. The default sigma
// reaches three output pixels each way, so seven steps add to an output row.
inline constexpr int kReach = 3;
inline constexpr int kSteps = 2 * kReach + 1;

/// The offset from an output row's centre of the first input row of its step number `step`.
constexpr int first_offset(int step, int factor) { return (step - kReach - 1) * factor + 1; }

/// A common factor, at most the default sigma, and weights that fit a byte. For floats at factors 3 and 8, the threads'
/// overlapping loads would cost more than the tiled kernels' shared memory does.
bool suits_streaming(const Blur& blur, bool integers);

/// A Blur that suits streaming, as a kernel's parameter. It matches StreamingWeights in opencl/downsample/streaming.cl.
struct StreamingWeights {
  float by_distance[kReach * 8 + 1]{};
  /// For 8-bit images: the weights as bytes, at each of the four places in a word where the taps can begin. Moving the
  /// weights is free, and moving the pixels is not.
  std::uint32_t shifted[4][14]{};
  /// For 8-bit images: the weights of each two rows of each step, as bytes.
  std::uint32_t row_pairs[kSteps][4]{};

  explicit StreamingWeights(const Blur& blur);
};

/// How many outputs of a row a thread of a streaming kernel owns: enough that its inputs are whole wide loads.
constexpr int streaming_outputs(int factor, bool integers) {
  if (integers) return factor <= 3 ? 8 : 4;
  return 4 / factor;
}

}  // namespace amasia
