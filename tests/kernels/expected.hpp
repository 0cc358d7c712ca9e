// The references that the harness lacks. expected() gives a frame's, and agrees() says whether a pixel is near enough.

#pragma once

#include <algorithm>
#include <cmath>

#include "amasia/convert.hpp"
#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/canny.hpp"
#include "harness/algorithms/histeq.hpp"
#include "harness/algorithms/srad.hpp"

namespace amasia::test {

using ByteView = ImageView<const std::uint8_t>;
using GradientView = ImageView<const std::int16_t>;

template <class Operation, std::integral T>
bool agrees(const Operation& /*exact*/, T actual, T reference) {
  return actual == reference;
}

inline auto expected(const CannyFromGradients& canny, GradientView gx, GradientView gy) {
  return canny_from_gradients_reference(canny, gx, gy);
}

template <class T>
auto expected(const Histogram& /*histogram*/, ImageView<const T> frame) {
  Image<std::uint32_t> counts({1, std::size_t{1} << 8 * sizeof(T)});
  std::fill_n(counts.data(), counts.size().cols, 0);
  for (const T level : std::span(frame.data, frame.size.pixels())) ++counts.data()[level];
  return counts;
}

/// A benchmark refuses a level that is out of range. In the library, it makes the whole frame NaN.
inline auto expected(const Srad& srad, ImageView<const float> frame) {
  for (std::size_t y = 0; y < frame.size.rows; ++y) {
    if (!std::all_of(frame.row(y), frame.row(y) + frame.size.cols, [](float v) { return v >= -9000 && v <= 10900; })) {
      return tabulate<float>(frame.size, [](std::size_t, std::size_t) { return NAN; });
    }
  }
  return srad_reference(srad, frame);
}

inline bool agrees(const Srad& srad, double actual, double reference) {
  const double tolerance = srad.iterations > 100 ? srad.iterations / 1e4 : 0.01;
  return std::abs(actual - reference) <= tolerance || (std::isnan(actual) && std::isnan(reference));
}

/// Convert's levels, before an 8-bit output rounds them.
template <class From, class To>
auto expected(const Convert<From, To>& convert, ImageView<const From> frame) {
  return tabulate<double>(frame.size, [&](std::size_t y, std::size_t x) {
    return convert.kWhite * (static_cast<double>(frame(y, x)) - convert.low) / (convert.high - convert.low);
  });
}

inline double nearest_byte(double level, double white = 255) {
  return std::isnan(level) ? 0 : std::clamp(std::floor(level + 0.5), 0.0, white);
}

template <class From, class To>
bool agrees(const Convert<From, To>& convert, To actual, double level) {
  const bool is_exact = convert.low == 0 && convert.high == convert.kWhite;
  const double tolerance = is_exact ? 0 : 0.001 * convert.kWhite / 255;
  if constexpr (std::integral<To>) {
    return actual >= nearest_byte(level - tolerance, convert.kWhite) &&
           actual <= nearest_byte(level + tolerance, convert.kWhite);
  } else {
    // Far outside the window, floats themselves are more than 0.001 apart.
    const double relative = is_exact || std::abs(level) < 2048 ? 0 : 0x1p-21;
    return std::abs(actual - level) <= tolerance || std::abs(actual / level - 1) <= relative ||
           actual == static_cast<float>(level) || (std::isnan(actual) && std::isnan(level));
  }
}

}  // namespace amasia::test
