#include "core/kernels/blur.hpp"

#include <algorithm>
#include <cmath>

namespace amasia {

StreamingWeights::StreamingWeights(const Blur& blur) {
  const auto packed = [&](int first, int count) {
    std::uint32_t word = 0;
    for (int i = 0; i < count; ++i) word |= static_cast<std::uint32_t>(blur.at(first + i)) << (8 * i);
    return word;
  };
  const int radius = kReach * blur.factor;
  for (int distance = 0; distance <= radius; ++distance) by_distance[distance] = blur.at(distance);
  for (int shift = 0; shift < 4; ++shift) {
    for (int word = 0; word <= (shift + 2 * radius) / 4; ++word)
      shifted[shift][word] = packed(4 * word - shift - radius, 4);
  }
  for (int step = 0; step < kSteps; ++step) {
    for (int row = 0; row < blur.factor; row += 2) {
      row_pairs[step][row / 2] = packed(first_offset(step, blur.factor) + row, std::min(2, blur.factor - row));
    }
  }
}

bool suits_streaming(const Blur& blur, bool integers) {
  const bool is_common = 4 % blur.factor == 0 || (integers && (blur.factor == 3 || blur.factor == 8));
  return is_common && blur.radius() <= kReach * blur.factor && blur.at(0) < 256;
}

Blur make_blur(int factor, double sigma, bool integers) {
  const auto radius = static_cast<int>(std::floor(6 * sigma + 1.5)) / 2;
  const auto bell = [&](int offset) { return std::exp(-0.5 * std::pow(offset / sigma, 2)); };
  double total = 1;
  for (int offset = 1; offset <= radius; ++offset) total += 2 * bell(offset);

  Blur blur{factor, {}};
  double tail = 0;
  double rounded_tail = 0;
  for (int offset = radius; offset > 0; --offset) {
    tail += bell(offset) / total;
    const double weight = integers ? std::floor(256 * tail + 0.5) - rounded_tail : bell(offset) / total;
    rounded_tail += weight;
    if (rounded_tail > 0) blur.weights.push_back(static_cast<float>(weight));
  }
  const std::vector<float> side = blur.weights;
  blur.weights.push_back(static_cast<float>((integers ? 256 : 1) - 2 * rounded_tail));
  blur.weights.insert(blur.weights.end(), side.rbegin(), side.rend());
  return blur;
}

}  // namespace amasia
