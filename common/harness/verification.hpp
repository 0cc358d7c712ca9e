#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/any_image.hpp"

namespace amasia {

/// How two images differ. Differences are in the samples' unit.
struct Agreement {
  double tolerance = 0;
  double max_difference = 0;     ///< infinite where either image holds a NaN
  std::size_t wrong_pixels = 0;  ///< or rows of a table
  std::string first_wrong{};     ///< such as "row 3, column 7 is 12, expected 14", after "frame 2, " in a batch
  int legs = 0;                  ///< if it sums up that many comparisons of a few steps each

  [[nodiscard]] bool holds() const { return wrong_pixels == 0; }
};

/// Compares every pixel. The images have the same size, and may differ in sample type. Two tables must be equal.
Agreement compare_images(const AnyImage& got, const AnyImage& expected, double tolerance);
/// With one tolerance, or one for each frame. The agreement has the widest.
Agreement compare_images(const AnyImage& got, const AnyImage& expected, const std::vector<double>& tolerances);

/// "exact", "within 0.0003", "within 0.002 in 10 legs", or the count of wrong pixels and the first of them.
std::string describe(const Agreement& agreement);

}  // namespace amasia
