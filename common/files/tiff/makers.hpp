// What ImageJ, tifffile and MetaMorph mean by their files, beyond what TIFF says.

#pragma once

#include <cstdint>

#include "files/tiff/handle.hpp"

namespace amasia {

enum class Maker : std::uint8_t { other, imagej, tifffile, metamorph };

/// They sign only the first page that they write.
Maker maker_of(const TiffHandle& tiff);

/// Whether a palette or "0 is white" is only a way of showing samples of so many bits.
inline bool stores_measurements(Maker maker, std::size_t bits) {
  return maker == Maker::imagej || (maker == Maker::tifffile && bits == 1);
}

/// A stack may have a directory for its first image alone, and the others' pixels straight after that one's.
struct AnnouncedStack {
  std::size_t images = 1;
  bool has_one_directory = false;  ///< for certain. Otherwise it has, if the file has no other page
};

/// What the current page announces. It holds so many samples itself.
AnnouncedStack announced_stack(const TiffHandle& tiff, std::size_t page_samples);

}  // namespace amasia
