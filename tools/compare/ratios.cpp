#include "tools/compare/ratios.hpp"

#include <algorithm>

namespace amasia {

bool is_one_measurement(const Match& match) {
  return match.a->compute == match.b->compute && launch_medians(*match.a) == launch_medians(*match.b);
}

Ratio ratio_of(std::span<const Match> matches) {
  if (std::ranges::all_of(matches, is_one_measurement)) return {{}, {1, 1}};

  const auto mean_quantile = [](const Rows& rows, double fraction) {
    std::vector<Samples> quantiles;
    for (const Result* row : rows) quantiles.push_back({quantile(row->compute, fraction)});
    return geometric_mean(quantiles).value();
  };
  const Rows a = rows_on(matches, &Match::a);
  const Rows b = rows_on(matches, &Match::b);
  return {mean_time(b) / mean_time(a),
          {mean_quantile(b, 0.25) / mean_quantile(a, 0.75) / kOneLaunchFactor,
           mean_quantile(b, 0.75) / mean_quantile(a, 0.25) * kOneLaunchFactor}};
}

}  // namespace amasia
