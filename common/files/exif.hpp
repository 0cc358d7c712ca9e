#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "files/orientation.hpp"

namespace amasia {

/// From a block that starts with "Exif". It is empty in a build without libexif.
std::optional<Orientation> orientation_in_exif(std::span<const std::uint8_t> block);

}  // namespace amasia
