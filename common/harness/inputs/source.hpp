#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/any_image.hpp"
#include "harness/inputs/patterns.hpp"

namespace amasia {

/// Where a benchmark's input comes from: a file if one is named, or else a generated pattern.
struct Source {
  std::string file{};
  std::string pattern{};
  std::uint64_t seed = kDefaultSeed;
};

/// The file at its own size, or the pattern at `size`. `conversion` is as in read_image().
AnyImage load(const Source& source, Size size, bool as_float, std::string* conversion = nullptr);

/// Repeats the image periodically and crops it, as Rodinia does.
AnyImage resize(AnyImage image, Size size);

/// 16 hexadecimal digits that tell one input from another. It is no defence against forgery.
std::string checksum(const AnyImage& image);

}  // namespace amasia
