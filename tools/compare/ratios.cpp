#include "tools/compare/ratios.hpp"

#include <algorithm>
#include <array>

namespace amasia {

Ratio ratio_of(std::span<const Match> matches) {
  const auto is_one_measurement = [](const Match& match) {
    return match.a->compute == match.b->compute && launch_medians(*match.a) == launch_medians(*match.b);
  };
  if (std::ranges::all_of(matches, is_one_measurement)) return {{}, {1, 1}};

  const auto rows_on = [&](const Result* Match::* side) {
    Rows rows;
    for (const Match& match : matches) rows.push_back(match.*side);
    return rows;
  };
  const auto mean_quantile = [](const Rows& rows, double fraction) {
    std::vector<Samples> quantiles;
    for (const Result* row : rows) quantiles.push_back({quantile(row->compute, fraction)});
    return geometric_mean(quantiles).value();
  };
  const Rows a = rows_on(&Match::a);
  const Rows b = rows_on(&Match::b);
  return {mean_time(b) / mean_time(a),
          {mean_quantile(b, 0.25) / mean_quantile(a, 0.75) / kOneLaunchFactor,
           mean_quantile(b, 0.75) / mean_quantile(a, 0.25) * kOneLaunchFactor}};
}

Verdict judge(const Ratio& ratio, double tolerance) {
  const auto [low, high] = ratio.interval();
  const double limit = 1 + tolerance;
  if (low > limit) return Verdict::slower;
  if (high < 1 / limit) return Verdict::faster;
  return low >= 1 / limit && high <= limit ? Verdict::same : Verdict::unclear;
}

std::string name_of(Verdict verdict) {
  constexpr std::array kNames = {"faster", "slower", "same", "unclear"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

}  // namespace amasia
