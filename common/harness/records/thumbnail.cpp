#include "harness/records/thumbnail.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "core/arithmetic.hpp"
#include "core/host/parallel_rows.hpp"
#include "files/raster.hpp"
#include "harness/inputs/hash.hpp"
#include "harness/records/base64.hpp"

namespace amasia {
namespace {

// Shrinking any further would average thin edges and speckle away.
constexpr std::size_t kLongestSide = 192;
constexpr std::size_t kMostShrinking = 3;

template <class T>
double shade_of(T level, double white) {
  return 255 * level / white;
}
/// Neighbouring components have close numbers, so those are scrambled.
double shade_of(std::uint32_t label, double /*white*/) {
  return label == 0 ? 0 : static_cast<double>(64 + scramble(label) % 192);
}

/// Cameras often fill only 10 to 14 of 16 bits, which would look black.
template <class T>
double white_of(ImageView<const T> image) {
  if constexpr (std::is_same_v<T, std::uint16_t>) {
    return std::max(std::bit_ceil(std::ranges::max(std::span(image.data, image.size.pixels())) + 1U), 256U) - 1;
  } else {
    return 255;
  }
}

template <class T>
Image<std::uint8_t> shrunken_middle(ImageView<const T> image, Size whole) {
  const Size size = image.size;
  const auto shown = [](std::size_t side, std::size_t whole_side) {
    return ceil_div(side * std::min(whole_side, kLongestSide * kMostShrinking), whole_side);
  };
  const Size part{shown(size.rows, whole.rows), shown(size.cols, whole.cols)};
  const std::size_t step = ceil_div(std::max(part.rows, part.cols), kLongestSide);
  const std::size_t top = (size.rows - part.rows) / 2;
  const std::size_t left = (size.cols - part.cols) / 2;
  const Size small{ceil_div(part.rows, step), ceil_div(part.cols, step)};
  const double white = white_of(image);
  return tabulate<std::uint8_t>(small, [&](std::size_t y, std::size_t x) {
    double sum = 0;
    for (std::size_t i = 0; i < step * step; ++i) {
      sum += shade_of(image(std::min(top + y * step + i / step, size.rows - 1),
                            std::min(left + x * step + i % step, size.cols - 1)),
                      white);
    }
    return nearest_level(sum / static_cast<double>(step * step));
  });
}

/// The first frame's bounding boxes, as labels.
Image<std::uint32_t> boxes_of(std::span<const Object> objects, Size frame) {
  Image<std::uint32_t> labels = tabulate<std::uint32_t>(frame, [](std::size_t, std::size_t) { return 0; });
  for (const Object& object : objects) {
    for (std::size_t y = object.top; y < object.bottom && object.frame == 0; ++y)
      std::fill_n(&labels(y, object.left), object.right - object.left, object.label);
  }
  return labels;
}

}  // namespace

std::string thumbnail_of(const AnyImage& image, Size whole) {
  if (image.shape().is_table()) return thumbnail_of(boxes_of(image.objects(), whole), whole);
  return base64(encode_png(image.visit([&](auto frames) { return shrunken_middle(frames.frame(0), whole); })));
}

}  // namespace amasia
