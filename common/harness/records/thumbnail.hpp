#pragma once

#include <string>

#include "harness/any_image.hpp"

namespace amasia {

/// A small PNG file, in base 64, of the middle of the first frame. `whole` is the size of the case's input, so that a
/// smaller output shows the same part of the scene.
std::string thumbnail_of(const AnyImage& image, Size whole);

}  // namespace amasia
