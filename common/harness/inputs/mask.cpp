// Blobs of all sizes: wherever a sum of smooth random waves, from 2 to 256 pixels long, is above 0.

#include "core/host/parallel_rows.hpp"
#include "harness/inputs/hash.hpp"
#include "harness/inputs/patterns.hpp"

namespace amasia {
namespace {

/// Random heights at the corners of squares of 2^octave pixels, and straight slopes between them.
std::int64_t wave_at(std::uint64_t seed, unsigned octave, std::size_t y, std::size_t x) {
  const std::int64_t side = std::int64_t{1} << octave;
  const auto between = [=](std::int64_t first, std::int64_t second, std::size_t position) {
    return first * side + (second - first) * (static_cast<std::int64_t>(position) % side);
  };
  const auto corner = [=](std::size_t down, std::size_t across) {
    return bell_curve(random_bits(seed + octave, (y >> octave) + down, (x >> octave) + across));
  };
  return between(between(corner(0, 0), corner(0, 1), x), between(corner(1, 0), corner(1, 1), x), y) >> 2 * octave;
}

}  // namespace

Image<std::uint8_t> generate_mask(Size size, std::uint64_t seed) {
  return tabulate<std::uint8_t>(size, [waves = scramble(seed)](std::size_t y, std::size_t x) {
    std::int64_t height = 0;
    // Longer waves are higher, so that large blobs have small ones along their shores.
    for (const unsigned octave : {1U, 3U, 5U, 8U}) height += octave * wave_at(waves, octave, y, x);
    return height > 0 ? 255 : 0;
  });
}

}  // namespace amasia
