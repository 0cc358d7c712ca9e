#include "harness/timing/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace amasia {

double quantile(Samples samples, double fraction) {
  std::ranges::sort(samples);
  const double rank = fraction * static_cast<double>(samples.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)], rank - std::floor(rank));
}

double spread(const Samples& samples) {
  const double middle = median(samples);
  return middle > 0 ? (quantile(samples, 0.75) - quantile(samples, 0.25)) / middle : 0;
}

Interval median_interval(Samples samples) {
  std::ranges::sort(samples);
  // The number of samples below the true median is binomial, with mean n/2 and deviation sqrt(n)/2.
  const auto count = static_cast<double>(samples.size());
  const auto outside = static_cast<std::size_t>(std::max(0.0, (count - 1.96 * std::sqrt(count) - 1) / 2));
  return {samples[outside], samples[samples.size() - 1 - outside]};
}

}  // namespace amasia
