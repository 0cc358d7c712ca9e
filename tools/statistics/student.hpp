// Student's t on the logarithms of launch medians. docs/studies.md gives the method to users.

#pragma once

#include <vector>

#include "harness/timing/statistics.hpp"

namespace amasia {

/// A time, or a ratio of times, as far as the launches can tell. The members are of its logarithm.
struct Estimate {
  double mean = 0;
  double variance = 0;  ///< of that mean
  double freedom = 0;   ///< its degrees of freedom; 0 for one launch, which gives no interval

  [[nodiscard]] double value() const;
  [[nodiscard]] bool has_interval() const { return freedom > 0; }
  /// At 95% confidence.
  [[nodiscard]] Interval interval() const;
  /// The one-sided p-value: how often launches would give this much or more, if the truth were `limit`.
  [[nodiscard]] double chance_if_only(double limit) const;
};

/// The geometric mean of some rows, each given by its launch medians. The rows of one launch share the machine's state,
/// so each launch of them all counts as one observation. Launches that not all of them have are left out.
Estimate geometric_mean(const std::vector<Samples>& rows);

/// By Welch's approximation. It has an interval if both do.
Estimate operator/(const Estimate& numerator, const Estimate& denominator);

/// Holm's procedure: which hypotheses to reject, so that the chance of rejecting any true one is at most `level`.
std::vector<bool> rejected_by_holm(const std::vector<double>& chances, double level);

}  // namespace amasia
