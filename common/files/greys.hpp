// A raster's pixels as grey values, in the file's own units.

#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <string>

#include "files/raster.hpp"

namespace amasia {

/// Grey values are in thousandths of a stored unit. Whole-number weights and a single division keep halves exact, so
/// that they round up.
inline constexpr double kThousand = 1000;

/// It starts out empty, and NaN does not widen it.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(Extent other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  [[nodiscard]] double level_of(double grey) const { return 255 * (grey - low) / (high - low); }
};

inline Extent extent_of(LevelWindow window) { return {kThousand * window.low, kThousand * window.high}; }
/// From black to white, by default.
Extent whole_range(const Raster& raster);
/// Of the pixels that have data.
Extent extent_in(const Raster& raster);
Extent extent_in_row(const Raster& raster, std::size_t y);

/// In stored units, with as many digits as the raster's samples have.
std::string text_of_grey(const Raster& raster, double grey);

/// A pixel with no data gives NaN.
void find_greys(const Raster& raster, std::size_t first_pixel, std::span<double> greys);

/// Calls `take(x, greys)` for the pieces of a row.
template <class Take>
void for_greys_in_row(const Raster& raster, std::size_t y, const Take& take) {
  std::array<double, 512> piece;
  for (std::size_t x = 0; x < raster.size.cols; x += piece.size()) {
    const std::span<double> greys(piece.data(), std::min(piece.size(), raster.size.cols - x));
    find_greys(raster, y * raster.size.cols + x, greys);
    take(x, greys);
  }
}

}  // namespace amasia
