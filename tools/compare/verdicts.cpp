#include "tools/compare/verdicts.hpp"

#include <algorithm>
#include <array>
#include <iterator>

namespace amasia {
namespace {

std::vector<Match> unstarved(std::span<const Match> matches) {
  std::vector<Match> kept;
  std::ranges::copy_if(matches, std::back_inserter(kept), [](const Match& match) {
    return (!match.a->is_starved() && !match.b->is_starved()) || is_one_measurement(match);
  });
  return kept;
}

/// Which of the ratios are shown to be above `limit`.
std::vector<bool> shown_above(const std::vector<Ratio>& ratios, double limit) {
  constexpr double kLevel = 0.025;  // one side of a 95% interval
  std::vector<double> chances(ratios.size());
  std::ranges::transform(ratios, chances.begin(), [&](const Ratio& ratio) {
    return ratio.estimate.has_interval() ? ratio.estimate.chance_if_only(limit) : 1;
  });
  std::vector<bool> shown = rejected_by_holm(chances, kLevel);
  // Few launches, or one wild one, can widen Welch's interval until it hides any difference.
  for (std::size_t i = 0; i < ratios.size(); ++i) shown[i] = shown[i] || ratios[i].cautious.low > limit;
  return shown;
}

Verdict verdict_from(Interval interval, bool is_slower, bool is_faster, double tolerance) {
  if (is_slower) return Verdict::slower;
  if (interval.high > passing_limit(tolerance)) return Verdict::unclear;
  if (is_faster) return Verdict::faster;
  return interval.low >= 1 / passing_limit(tolerance) ? Verdict::same : Verdict::no_slower;
}

}  // namespace

std::string name_of(Verdict verdict) {
  constexpr std::array kNames = {"faster", "same", "no slower", "slower", "unclear", "starved"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

Verdicts::Verdicts(const Matching& matching, double tolerance) : tolerance_(tolerance) {
  std::vector<Judged*> tested;
  std::vector<Ratio> ratios;
  std::vector<Ratio> reciprocals;
  const auto test = [&](std::span<const Match> matches) {
    const std::vector<Match> kept = unstarved(matches);
    const Rows name = rows_on(kept, &Match::b);
    if (kept.empty() || judged_.contains(name)) return;
    tested.push_back(&judged_[name]);
    reciprocals.push_back(ratios.emplace_back(ratio_of(kept)).reciprocal());
  };
  for (const Match& match : matching.matches()) test({&match, 1});
  for (const std::vector<Match>& pairing : matching.pairings) test(pairing);
  test(matching.matches());

  const std::vector<bool> slower = shown_above(ratios, 1 + tolerance);
  const std::vector<bool> faster = shown_above(reciprocals, 1 + tolerance);
  for (std::size_t i = 0; i < tested.size(); ++i)
    *tested[i] = {verdict_from(ratios[i].interval(), slower[i], faster[i], tolerance), ratios[i]};
}

Judged Verdicts::on(std::span<const Match> matches) const {
  const std::vector<Match> kept = unstarved(matches);
  return kept.empty() ? Judged{} : judged_.at(rows_on(kept, &Match::b));
}

}  // namespace amasia
