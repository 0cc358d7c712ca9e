// How much slower B is than A, and how sure that is. docs/studies.md explains the method to users.

#pragma once

#include <cstdint>
#include <span>
#include <string>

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
};

/// There must be at least one match.
Ratio ratio_of(std::span<const Match> matches);
inline Ratio ratio_of(const Match& match) { return ratio_of(std::span(&match, 1)); }

enum class Verdict : std::uint8_t { faster, slower, same, unclear };

/// Differences within `tolerance`, such as 0.05, do not count.
Verdict judge(const Ratio& ratio, double tolerance);
std::string name_of(Verdict verdict);

}  // namespace amasia
