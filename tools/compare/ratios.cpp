// One process's samples say too little about the next: on a shared machine, each can be steady at its own speed. So the
// medians' intervals are widened by what the two files show of the machine's noise. All sums are of logarithms.

#include "tools/compare/ratios.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace amasia {
namespace {

constexpr std::size_t kFewestRowsToScatter = 4;
constexpr double kUnknown = std::numeric_limits<double>::infinity();

double log_of(double seconds) { return std::log(std::max(seconds, 1e-15)); }

double difference_of(const Match& match) { return log_of(median(match.b->compute)) - log_of(median(match.a->compute)); }

bool is_one_measurement(const Match& match) { return match.a->compute == match.b->compute; }

double range_of(const Result& row) { return log_of(quantile(row.compute, 0.9)) - log_of(quantile(row.compute, 0.1)); }

/// How far the repetitions of a file's noisier rows range, on the devices that share their noise with `match`'s.
double jitter_of(const Matching& matching, const Match& match, const Result* Match::* side) {
  Samples ranges;
  for (const std::vector<Match>& pairing : matching.pairings) {
    for (const Match& other : pairing) {
      const Result& row = *(other.*side);
      if (row.is_gpu() != (match.*side)->is_gpu()) continue;
      ranges.push_back(range_of(row));
    }
  }
  return quantile(ranges, 0.75);
}

bool share_hardware(const Result& a, const Result& b) {
  return a.device == b.device && a.target.backend == b.target.backend && a.target.threads == b.target.threads;
}

/// The same copy on the same hardware differs only by the machine's state.
double drift_of(const Result& a, const Result& b) {
  const bool is_control = share_hardware(a, b) && a.copy_bytes_per_second > 0 && b.copy_bytes_per_second > 0;
  return is_control ? std::abs(std::log(b.copy_bytes_per_second / a.copy_bytes_per_second)) : 0;
}

/// How far chance may move a pairing's rows.
struct Allowance {
  double together;
  double each;
};

// The factors were fitted to repeated runs on a shared virtual machine.
Allowance allowance_for(const Matching& matching, const std::vector<Match>& pairing) {
  const Match& any = pairing.front();
  const double noise =
      std::max({jitter_of(matching, any, &Match::a), jitter_of(matching, any, &Match::b), drift_of(*any.a, *any.b)});
  // A neighbour on the same core about halves its speed, and seldom does worse.
  const double most = std::max(noise, std::log(2.2));
  const double guess = std::min(3 * noise, most);
  if (pairing.size() < kFewestRowsToScatter) return {guess, guess};
  // A short run may lie wholly in one slow spell.
  const double together = std::min(guess, noise * std::max(1.0, 4 / std::sqrt(static_cast<double>(pairing.size()))));
  if (!share_hardware(*any.a, *any.b)) return {together, guess};

  Samples differences(pairing.size());
  std::ranges::transform(pairing, differences.begin(), difference_of);
  const double usual = median(differences);
  for (double& difference : differences) difference = std::abs(difference - usual);
  // Rows that disagree are evidence of noise, but on a quiet machine they are real differences.
  return {together, std::clamp(6 * quantile(differences, 0.75), together, std::min(8 * noise, most))};
}

/// A GPU has no neighbours on its cores. Only the host, through its launches and round trips, moves its times.
Allowance allowance_for(const Match& match, const Allowance& of_pairing) {
  if (is_one_measurement(match)) return {0, 0};
  if (!match.a->is_gpu() || !match.b->is_gpu()) return of_pairing;
  return {of_pairing.together, of_pairing.together + 3 * std::max(range_of(*match.a), range_of(*match.b))};
}

/// A difference with the margins below and above it.
struct Estimate {
  double centre = 0;
  double below = 0;
  double above = 0;

  [[nodiscard]] Ratio widened(double allowance) const {
    return {std::exp(centre), {std::exp(centre - below - allowance), std::exp(centre + above + allowance)}};
  }
};

Estimate estimate_of(const Match& match) {
  const double centre = difference_of(match);
  if (is_one_measurement(match)) return {};
  if (std::min(match.a->compute.size(), match.b->compute.size()) < kFewestSamples) return {centre, kUnknown, kUnknown};
  const Interval a = median_interval(match.a->compute);
  const Interval b = median_interval(match.b->compute);
  return {centre, centre - (log_of(b.low) - log_of(a.high)), log_of(b.high) - log_of(a.low) - centre};
}

/// The rows' own errors are independent, and partly cancel. The machine's state is common to them, and does not.
class GeometricMean {
 public:
  void add(const Estimate& estimate, double allowance) {
    sum_ = {sum_.centre + estimate.centre, std::hypot(sum_.below, estimate.below),
            std::hypot(sum_.above, estimate.above)};
    allowances_ += allowance;
    ++count_;
  }

  [[nodiscard]] Ratio ratio() const {
    return Estimate{sum_.centre / count_, sum_.below / count_, sum_.above / count_}.widened(allowances_ / count_);
  }

 private:
  Estimate sum_;
  double allowances_ = 0;
  double count_ = 0;
};

}  // namespace

Verdict judge(const Ratio& ratio, double tolerance) {
  const auto [low, high] = ratio.interval;
  const double limit = 1 + tolerance;
  if (low > limit) return Verdict::slower;
  if (high < 1 / limit) return Verdict::faster;
  return low >= 1 / limit && high <= limit ? Verdict::same : Verdict::unclear;
}

std::string name_of(Verdict verdict) {
  constexpr std::array kNames = {"faster", "slower", "same", "unclear"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

Ratios estimate_ratios(const Matching& matching) {
  Ratios ratios;
  GeometricMean overall;
  for (const std::vector<Match>& pairing : matching.pairings) {
    const Allowance usual = allowance_for(matching, pairing);
    std::vector<Ratio>& rows = ratios.rows.emplace_back();
    GeometricMean own;
    for (const Match& match : pairing) {
      const Estimate estimate = estimate_of(match);
      const Allowance allowance = allowance_for(match, usual);
      rows.push_back(estimate.widened(allowance.each));
      own.add(estimate, allowance.together);
      overall.add(estimate, allowance.together);
    }
    ratios.means.push_back(own.ratio());
  }
  ratios.mean = overall.ratio();
  return ratios;
}

}  // namespace amasia
