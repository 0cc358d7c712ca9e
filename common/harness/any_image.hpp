#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "amasia/device.hpp"
#include "amasia/image.hpp"

namespace amasia {

/// An input or output of a benchmark, whichever sample type its algorithm takes.
using AnyImage = std::variant<Image<std::uint8_t>, Image<float>>;

struct Shape {
  Size size;
  bool is_float = false;

  [[nodiscard]] std::size_t sample_bytes() const { return is_float ? sizeof(float) : 1; }
  [[nodiscard]] std::size_t bytes() const { return size.pixels() * sample_bytes(); }
};

inline AnyImage make_image(Shape shape) {
  return shape.is_float ? AnyImage(Image<float>(shape.size)) : AnyImage(Image<std::uint8_t>(shape.size));
}

inline detail::Surface surface_of(const AnyImage& image) {
  return std::visit([](const auto& typed) { return detail::host_surface(typed.view()); }, image);
}

}  // namespace amasia
