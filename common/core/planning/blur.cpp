#include "core/planning/blur.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"

namespace amasia {

StreamingWeights streaming_weights(const Blur& blur) {
  static_assert(STREAM_RADIUS == kLongestReach * kLargestStreamingFactor && STREAM_STEPS == steps_of(kLongestReach));
  StreamingWeights weights{};
  const auto packed = [&](int first, int count) {
    std::uint32_t word = 0;
    for (int i = 0; i < count; ++i) word |= static_cast<std::uint32_t>(blur.at(first + i)) << (8 * i);
    return word;
  };
  const int reach = streaming_reach(blur);
  const int radius = reach * blur.factor;
  for (int distance = 0; distance <= radius; ++distance) weights.by_distance[distance] = blur.at(distance);
  for (int shift = 0; shift < 4; ++shift) {
    for (int word = 0; word <= (shift + 2 * radius) / 4; ++word)
      weights.shifted[shift * STREAM_WORDS + word] = packed(4 * word - shift - radius, 4);
  }
  for (int step = 0; step < steps_of(reach); ++step) {
    for (int row = 0; row < blur.factor; row += 2) {
      weights.row_pairs[2 * step + row / 2] =
          packed(first_offset(step, blur.factor, reach) + row, std::min(2, blur.factor - row));
    }
  }
  return weights;
}

int streaming_reach(const Blur& blur) {
  const int reach = std::max(kUsualReach, ceil_div(blur.radius(), blur.factor));
  const bool suits_factor = blur.factor == 3 ? reach == kUsualReach : blur.factor <= kLargestStreamingFactor;
  return suits_factor && reach <= kLongestReach && blur.at(0) < 256 ? reach : 0;
}

TileShape::TileShape(const Blur& blur, std::size_t output_cols, std::size_t most_bytes) {
  constexpr int kWarp = 32;
  // Small blocks wait less at their barriers, but a long blur would then load most columns twice.
  int most = std::clamp(round_up(3 * blur.radius(), kWarp), 3 * kWarp, kMostTileThreads);
  while (tile_bytes(blur, most) > most_bytes && most > 2 * kWarp) most -= kWarp;
  const int first_inputs = 3 + 2 * blur.radius() + 1;  // they start at a multiple of 4
  const auto cols = static_cast<int>(output_cols);
  outputs = ceil_div(cols, ceil_div(cols, (4 * most - first_inputs) / blur.factor + 1));
  threads = round_up(ceil_div(first_inputs + (outputs - 1) * blur.factor, 4), kWarp);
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
