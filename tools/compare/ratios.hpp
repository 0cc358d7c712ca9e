// How much slower B is than A, and how sure that is. docs/studies.md explains the method to users.

#pragma once

#include <span>

#include "tools/compare/matching.hpp"

namespace amasia {

/// One process says nothing of how far the next may differ, so it is assumed to be by up to this factor.
inline constexpr double kOneLaunchFactor = 1.5;

/// B's time over A's: of one row, or the geometric mean of several.
struct Ratio {
  Estimate estimate;
  /// Between the samples' opposite quartiles, and kOneLaunchFactor beyond. It needs no launches, nor many samples.
  Interval cautious;

  /// Welch's, or else the cautious one.
  [[nodiscard]] Interval interval() const { return estimate.has_interval() ? estimate.interval() : cautious; }
  /// A's time over B's.
  [[nodiscard]] Ratio reciprocal() const {
    return {{-estimate.mean, estimate.variance, estimate.freedom}, {1 / cautious.high, 1 / cautious.low}};
  }
};

/// There must be at least one match.
Ratio ratio_of(std::span<const Match> matches);
inline Ratio ratio_of(const Match& match) { return ratio_of(std::span(&match, 1)); }

/// Whether both sides have the same samples, as when a file is compared with itself.
bool is_one_measurement(const Match& match);

}  // namespace amasia
