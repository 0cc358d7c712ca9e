#pragma once

#include <cstddef>
#include <vector>

namespace amasia {

/// Repeated measurements of one time, in seconds and in the order taken.
using Samples = std::vector<double>;

/// With fewer, nothing can be said of how much a time varies.
inline constexpr std::size_t kFewestSamples = 3;

// All of these need at least one sample.
double quantile(Samples samples, double fraction);
inline double median(const Samples& samples) { return quantile(samples, 0.5); }

/// The interquartile range, as a fraction of the median.
double spread(const Samples& samples);

struct Interval {
  double low = 0;
  double high = 0;
};

/// A 95% confidence interval for the median, from order statistics. With fewer than six samples it is their range.
Interval median_interval(Samples samples);

}  // namespace amasia
