#include "tools/compare/gate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/format.hpp"
#include "tools/compare/ratios.hpp"
#include "tools/tables/result_tables.hpp"

namespace amasia {
namespace {

using Findings = std::vector<std::string>;

std::string row_name(const Result& row) { return fmt::format("{} on {}", row.key.label(), entrant_name(row)); }

Findings broken_rows(const Gate& gate) {
  Findings found;
  for (const Result& row : gate.b.results) {
    if (row.status == Status::wrong || row.status == Status::failed) found.push_back(row_name(row));
  }
  return found;
}

Findings skipped_rows(const Gate& gate) {
  const Rows expected = rows_where(gate.matching.only_in_a, is_verified);
  Findings found;
  for (const Result& row : gate.b.results) {
    const auto is_its_like = [&](const Result* other) {
      const bool is_alike = other->target.backend == row.target.backend && other->is_gpu() == row.is_gpu();
      return (is_alike || gate.b_is_one_target) && other->variant == row.variant && pose_same_problem(*other, row);
    };
    if (row.status == Status::skipped && std::ranges::any_of(expected, is_its_like)) found.push_back(row_name(row));
  }
  return found;
}

/// A backend that has no device says so. One that has lost some can only be told from one that was asked for fewer.
Findings lost_devices(const Gate& gate) {
  if (gate.b_is_one_target) return {};
  const std::string chosen = text_of(gate.b.settings, "devices");
  const bool is_one_binary = gate.b.settings.empty() && gate.b.results.size() == 1;
  const bool wanted_as_many = !is_one_binary && gate.a.ranks.size() <= gate.b.ranks.size() &&
                              (chosen.empty() || chosen == text_of(gate.a.settings, "devices"));
  const auto count_devices = [](const Rows& rows) {
    return group_by(rows, [](const Result& row) { return std::pair(row.place(), row.target.index); }).size();
  };

  Findings found;
  for (const Rows& before :
       group_by(rows_where(rows_of(gate.a), is_verified), [](const Result& row) { return row.target.backend; })) {
    const std::string& backend = before.front()->target.backend;
    const std::size_t now =
        count_devices(rows_where(rows_of(gate.b), [&](const Result& row) { return row.target.backend == backend; }));
    if (std::ranges::count(gate.b.skipped_backends, backend, &SkippedBackend::backend) > 0 &&
        now < count_devices(before)) {
      found.push_back(backend);
    } else if (wanted_as_many && now > 0 && now < count_devices(before)) {
      found.push_back(fmt::format("{} has {} of {}", backend, now, count_devices(before)));
    }
  }
  return found;
}

struct Hypothesis {
  std::string name;
  Ratio ratio;
};

/// The rows, the mean of each pairing, and the mean of all.
std::vector<Hypothesis> hypotheses_of(const Matching& matching) {
  std::vector<Hypothesis> all;
  for (const Match& match : matching.matches()) all.push_back({row_name(*match.b), ratio_of(match)});
  for (const std::vector<Match>& pairing : matching.pairings) {
    if (pairing.size() > 1) all.push_back({"the mean on " + pairing.front().b->target.name(), ratio_of(pairing)});
  }
  if (matching.pairings.size() > 1) all.push_back({"the mean of all", ratio_of(matching.matches())});
  return all;
}

Findings slowdowns(const Gate& gate) {
  constexpr double kLevel = 0.025;  // one side of a 95% interval
  const double limit = 1 + gate.tolerance;
  const std::vector<Hypothesis> all = hypotheses_of(gate.matching);
  std::vector<double> chances(all.size());
  std::ranges::transform(all, chances.begin(), [&](const Hypothesis& one) {
    return one.ratio.estimate.has_interval() ? one.ratio.estimate.chance_if_only(limit) : 1;
  });
  const std::vector<bool> rejected = rejected_by_holm(chances, kLevel);

  Findings found;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto& [name, ratio] = all[i];
    // Few launches, or one wild one, can widen Welch's interval until it hides any slowdown.
    if (rejected[i] || ratio.cautious.low > limit)
      found.push_back(fmt::format("{} by {}x", name, three_digits(ratio.estimate.value())));
  }
  return found;
}

}  // namespace

std::vector<std::string> Gate::objections() const {
  std::vector<std::string> all;
  const auto object = [&](const std::string& fault, const Findings& found) {
    if (found.empty()) return;
    all.push_back(fmt::format("{} {} ({}{})", names.b, fault, found.front(),
                              found.size() > 1 ? fmt::format(", and {} more", found.size() - 1) : ""));
  };
  if (!b.complete) all.push_back(names.b + " was interrupted");
  if (!outputs_agree(b)) all.push_back(names.b + "'s targets disagree");
  object("has wrong or failed rows", broken_rows(*this));
  object("skipped rows that " + names.a + " verified", skipped_rows(*this));
  object("lost a device", lost_devices(*this));
  object("is slower", slowdowns(*this));
  return all;
}

}  // namespace amasia
