// Blobs of all sizes: wherever a sum of smooth random waves, from 2 to 256 pixels long, is above 0.

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/host/parallel_rows.hpp"
#include "harness/inputs/hash.hpp"
#include "harness/inputs/patterns.hpp"

namespace amasia {
namespace {

/// Adds a row of a wave: random heights at the corners of squares of 2^octave pixels, and straight slopes between them.
void add_wave(std::uint64_t seed, unsigned octave, std::size_t y, std::span<std::int64_t> heights) {
  const std::size_t side = std::size_t{1} << octave;
  const auto between = [=](std::int64_t first, std::int64_t second, std::size_t position) {
    return (first << octave) + (second - first) * static_cast<std::int64_t>(position & (side - 1));
  };
  const auto on_edge = [=](std::size_t x) {
    const auto corner = [=](std::size_t down) {
      return bell_curve(random_bits(seed + octave, (y >> octave) + down, x >> octave));
    };
    return between(corner(0), corner(1), y);
  };
  std::int64_t right = on_edge(0);
  for (std::size_t first = 0; first < heights.size(); first += side) {
    const std::int64_t left = std::exchange(right, on_edge(first + side));
    // Longer waves are higher, so that large blobs have small ones along their shores.
    for (std::size_t x = first; x < std::min(first + side, heights.size()); ++x)
      heights[x] += octave * (between(left, right, x) >> 2 * octave);
  }
}

}  // namespace

Image<std::uint8_t> generate_mask(Size size, std::uint64_t seed) {
  Image<std::uint8_t> image(size);
  for_each_row(size, [&](std::size_t y) {
    std::vector<std::int64_t> heights(size.cols);
    for (const unsigned octave : {1U, 3U, 5U, 8U}) add_wave(scramble(seed), octave, y, heights);
    std::ranges::transform(heights, &image(y, 0),
                           [](std::int64_t height) -> std::uint8_t { return height > 0 ? 255 : 0; });
  });
  return image;
}

}  // namespace amasia
