// An ultrasound phantom: round cysts and lesions in uniform tissue, under Rayleigh-distributed speckle.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/host/parallel_rows.hpp"
#include "harness/inputs/hash.hpp"
#include "harness/inputs/patterns.hpp"

namespace amasia {
namespace {

/// Positions and radii are in thousandths of the image's sides.
struct Inclusion {
  std::int64_t y, x, radius;
  int level;
};

// They leave the square from 40% to 48% of each side as uniform tissue, where the presets measure the speckle.
constexpr int kTissueLevel = 95;
constexpr std::array kInclusions = {
    Inclusion{220, 230, 140, 25}, Inclusion{230, 740, 150, 165}, Inclusion{730, 260, 160, 150},
    Inclusion{720, 740, 130, 45}, Inclusion{520, 620, 40, 200},  Inclusion{900, 520, 30, 15},
};

int echo_level(std::int64_t y, std::int64_t x) {
  for (const Inclusion& inclusion : kInclusions) {
    const std::int64_t dy = y - inclusion.y;
    const std::int64_t dx = x - inclusion.x;
    if (dy * dy + dx * dx <= inclusion.radius * inclusion.radius) return inclusion.level;
  }
  return kTissueLevel;
}

}  // namespace

Image<std::uint8_t> generate_speckle(Size size, std::uint64_t seed) {
  Image<std::uint8_t> image(size);
  for_each_row(size, [&](std::size_t y) {
    // Each pixel adds the echoes of 2x2 scatterers, which gives the speckle its grain.
    const auto column_echo = [&](std::size_t x) {
      const std::uint64_t upper = random_bits(seed, y, x);
      const std::uint64_t lower = random_bits(seed, y + 1, x);
      return std::array{bell_curve(upper) + bell_curve(lower), bell_curve(upper >> 32) + bell_curve(lower >> 32)};
    };
    auto left = column_echo(0);
    for (std::size_t x = 0; x < size.cols; ++x) {
      const auto right = column_echo(x + 1);
      const int real = left[0] + right[0];
      const int imaginary = left[1] + right[1];
      left = right;
      // IEEE 754 rounds a square root exactly, so its integer part is the same everywhere.
      const auto amplitude = static_cast<int>(std::sqrt(real * real + imaginary * imaginary));
      constexpr int kMeanAmplitude = 371;
      const int level =
          echo_level(static_cast<std::int64_t>(y * 1000 / size.rows), static_cast<std::int64_t>(x * 1000 / size.cols));
      // A scanner compresses its dynamic range: half of the brightness does not vary.
      image(y, x) =
          static_cast<std::uint8_t>(std::min(255, level * (kMeanAmplitude + amplitude) / (2 * kMeanAmplitude)));
    }
  });
  return image;
}

}  // namespace amasia
