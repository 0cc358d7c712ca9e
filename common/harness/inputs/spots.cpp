// Fluorescent cells: blurred spots of many sizes, on a sloping background, with noise.

#include <algorithm>

#include "core/host/parallel_rows.hpp"
#include "harness/inputs/hash.hpp"
#include "harness/inputs/patterns.hpp"

namespace amasia {
namespace {

/// Most squares of this side have a spot, which may reach into the squares around.
constexpr std::int64_t kSquare = 32;

struct Spot {
  std::int64_t y, x, radius, peak;

  Spot(std::uint64_t seed, std::int64_t down, std::int64_t across) {
    const std::uint64_t bits = random_bits(seed, static_cast<std::uint64_t>(down), static_cast<std::uint64_t>(across));
    const auto byte = [=](int index) { return static_cast<std::int64_t>(bits >> 8 * index & 255); };
    y = down * kSquare + 4 + byte(0) % (kSquare - 8);
    x = across * kSquare + 4 + byte(1) % (kSquare - 8);
    radius = 4 + byte(2) * byte(3) / 6000;
    peak = byte(4) < 224 ? 1100 + 6 * byte(5) : 0;
  }

  [[nodiscard]] std::int64_t light_at(std::int64_t row, std::int64_t col) const {
    const std::int64_t inside =
        std::max<std::int64_t>(radius * radius - (row - y) * (row - y) - (col - x) * (col - x), 0);
    return peak * inside * inside / (radius * radius * radius * radius);
  }
};

}  // namespace

Image<std::uint16_t> generate_spots(Size size, std::uint64_t seed) {
  const auto rows = static_cast<std::int64_t>(size.rows);
  const auto cols = static_cast<std::int64_t>(size.cols);
  Image<std::uint16_t> image(size);
  for_each_row(size, [&](std::size_t row) {
    const auto y = static_cast<std::int64_t>(row);
    std::uint16_t* levels = &image(row, 0);
    for (std::int64_t x = 0; x < cols; ++x)
      levels[x] = static_cast<std::uint16_t>(300 + 400 * x / cols + 200 * y / rows +
                                             bell_curve(random_bits(seed, row, static_cast<std::uint64_t>(x))) / 6);
    for (std::int64_t down = std::max<std::int64_t>(y / kSquare - 1, 0); down <= y / kSquare + 1; ++down) {
      for (std::int64_t across = 0; across <= cols / kSquare + 1; ++across) {
        const Spot spot(scramble(seed), down, across);
        if (std::abs(y - spot.y) >= spot.radius) continue;
        for (std::int64_t x = std::max<std::int64_t>(spot.x - spot.radius, 0); x < std::min(spot.x + spot.radius, cols);
             ++x)
          levels[x] = static_cast<std::uint16_t>(std::min<std::int64_t>(levels[x] + spot.light_at(y, x), 4095));
      }
    }
  });
  return image;
}

}  // namespace amasia
