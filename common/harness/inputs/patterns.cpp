#include "harness/inputs/patterns.hpp"

#include <array>

#include "core/host/parallel_rows.hpp"
#include "core/text/named.hpp"
#include "harness/inputs/hash.hpp"

namespace amasia {
namespace {

Image<std::uint8_t> generate_coarse_spots(Size size, std::uint64_t seed) {
  const Image<std::uint16_t> spots = generate_spots(size, seed);
  return tabulate<std::uint8_t>(size, [&](std::size_t y, std::size_t x) { return spots(y, x) / 16; });
}

}  // namespace

Image<std::uint8_t> generate_noise(Size size, std::uint64_t seed) {
  return tabulate<std::uint8_t>(size, [=](std::size_t y, std::size_t x) { return random_bits(seed, y, x); });
}

Image<std::uint8_t> generate_constant(Size size, std::uint64_t seed) {
  return tabulate<std::uint8_t>(size, [=](std::size_t, std::size_t) { return scramble(seed); });
}

std::span<const Pattern> patterns() {
  static constexpr std::array kPatterns = {
      Pattern{"scene", "shaded overlapping discs, with the statistics of a photograph", generate_scene},
      Pattern{"speckle", "an ultrasound-like phantom", generate_speckle},
      Pattern{"spiral", "one faint chain with one bright seed: Canny's worst case", generate_spiral},
      Pattern{"mask", "black and white blobs of all sizes", generate_mask},
      Pattern{"spots", "bright spots on a slope, as under a microscope, in 12 bits", generate_coarse_spots,
              generate_spots},
      Pattern{"noise", "independent, uniform levels", generate_noise},
      Pattern{"constant", "one level everywhere", generate_constant},
  };
  return kPatterns;
}

const Pattern& find_pattern(std::string_view name) { return find_named(patterns(), name, "pattern"); }

}  // namespace amasia
