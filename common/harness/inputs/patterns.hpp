#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "amasia/image.hpp"

namespace amasia {

/// A generated input. All are made in integer arithmetic, so a size and a seed give the same bytes on every machine.
struct Pattern {
  std::string_view name;
  std::string_view summary;
  Image<std::uint8_t> (*generate)(Size size, std::uint64_t seed);
  Image<std::uint16_t> (*generate_words)(Size size, std::uint64_t seed) = nullptr;  ///< if it has 16 bits of its own
};

inline constexpr std::uint64_t kDefaultSeed = 1;

std::span<const Pattern> patterns();
/// Throws InputError, with the choices, for an unknown name.
const Pattern& find_pattern(std::string_view name);

Image<std::uint8_t> generate_speckle(Size size, std::uint64_t seed);
Image<std::uint8_t> generate_scene(Size size, std::uint64_t seed);
Image<std::uint8_t> generate_spiral(Size size, std::uint64_t seed);
Image<std::uint8_t> generate_mask(Size size, std::uint64_t seed);
Image<std::uint16_t> generate_spots(Size size, std::uint64_t seed);
Image<std::uint8_t> generate_noise(Size size, std::uint64_t seed);
Image<std::uint8_t> generate_constant(Size size, std::uint64_t seed);

}  // namespace amasia
