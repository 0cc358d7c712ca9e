#pragma once

#include <cstdint>
#include <string>

#include "files/frames.hpp"
#include "harness/any_image.hpp"
#include "harness/inputs/patterns.hpp"
#include "harness/option.hpp"

namespace amasia {

/// Where a benchmark's input comes from: a file if one is named, or else a generated pattern.
struct Source {
  std::string file{};
  std::string pattern{};
  std::uint64_t seed = kDefaultSeed;
  std::string name{};    ///< of the user's file, where `file` is a copy of it
  std::string levels{};  ///< the value of --levels, if any

  /// Such as "photo.png", "scan.tif, levels auto" or "scene, seed 1".
  [[nodiscard]] std::string description() const;
};

Option levels_option();
/// Its value, or "". Throws InputError for a bad one, and for one that has no --input.
std::string checked_levels(const Arguments& arguments);

/// The pattern in that shape, where frame i has the seed plus i. Or the file's images at their own size, and no more
/// of them than the shape has frames.
AnyImage load(const Source& source, Shape shape, ReadRequest request = {});

/// Makes frames from as many images or fewer. Frame i is image i mod count, rolled up and left by i / count pixels,
/// then repeated periodically and cropped, as Rodinia does.
AnyImage resize(AnyImage images, BatchSize size);

/// 16 hexadecimal digits that tell one input from another. It is no defence against forgery.
std::string checksum(const AnyImage& image);

}  // namespace amasia
