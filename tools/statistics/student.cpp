#include "tools/statistics/student.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace amasia {
namespace {

// Long doubles would add nothing but compile time.
using Student =
    boost::math::students_t_distribution<double,
                                         boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

}  // namespace

double Estimate::value() const { return std::exp(mean); }

Interval Estimate::interval() const {
  const double margin = boost::math::quantile(Student(freedom), 0.975) * std::sqrt(variance);
  return {std::exp(mean - margin), std::exp(mean + margin)};
}

double Estimate::chance_if_only(double limit) const {
  const double excess = mean - std::log(limit);
  if (variance == 0) return excess > 0 ? 0 : 1;
  return boost::math::cdf(Student(freedom), -excess / std::sqrt(variance));
}

Estimate geometric_mean(const std::vector<Samples>& rows) {
  constexpr double kShortest = 1e-15;  // a file may hold a time of 0
  Samples logs(std::ranges::min_element(rows, {}, &Samples::size)->size());
  for (const Samples& row : rows) {
    for (std::size_t i = 0; i < logs.size(); ++i) {
      logs[i] += std::log(std::max(row[i], kShortest)) / static_cast<double>(rows.size());
    }
  }
  const auto count = static_cast<double>(logs.size());
  Estimate estimate{.mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count, .freedom = count - 1};
  if (!estimate.has_interval()) return estimate;
  for (const double own : logs) estimate.variance += std::pow(own - estimate.mean, 2) / (count * (count - 1));
  return estimate;
}

Estimate operator/(const Estimate& numerator, const Estimate& denominator) {
  Estimate ratio{numerator.mean - denominator.mean, numerator.variance + denominator.variance};
  if (!numerator.has_interval() || !denominator.has_interval()) return ratio;
  const double share = ratio.variance > 0 ? numerator.variance / ratio.variance : 0.5;
  ratio.freedom = 1 / (share * share / numerator.freedom + (1 - share) * (1 - share) / denominator.freedom);
  return ratio;
}

std::vector<bool> rejected_by_holm(const std::vector<double>& chances, double level) {
  std::vector<std::size_t> order(chances.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return chances[i]; });
  std::vector<bool> rejected(chances.size());
  for (std::size_t left = order.size(); const std::size_t i : order) {
    if (chances[i] > level / static_cast<double>(left--)) break;
    rejected[i] = true;
  }
  return rejected;
}

}  // namespace amasia
