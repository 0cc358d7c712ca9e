#include "tools/compare/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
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
  const auto name = [&](const Result& row) {
    const auto kind = std::pair(row.target.backend, row.is_gpu());
    return std::tuple(problem_of(row), row.variant, gate.b_is_one_target ? std::nullopt : std::optional(kind));
  };
  std::set<decltype(name(Result{}))> expected;
  for (const Result* row : rows_where(gate.matching.only_in_a, is_verified)) expected.insert(name(*row));
  Findings found;
  for (const Result& row : gate.b.results) {
    if (row.status == Status::skipped && expected.contains(name(row))) found.push_back(row_name(row));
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

Findings slowdowns(const Gate& gate) {
  Findings found;
  const auto note = [&](const std::string& name, const Judged& judged) {
    if (judged.verdict == Verdict::slower)
      found.push_back(fmt::format("{} by {}x", name, three_digits(judged.ratio.estimate.value())));
  };
  const Matching& matching = gate.matching;
  for (const Match& match : matching.matches()) note(row_name(*match.b), gate.verdicts.on(match));
  for (const std::vector<Match>& pairing : matching.pairings) {
    if (pairing.size() > 1) note("the mean on " + pairing.front().b->target.name(), gate.verdicts.on(pairing));
  }
  if (matching.pairings.size() > 1) note("the mean of all", gate.verdicts.on(matching.matches()));
  return found;
}

std::string first_few(Findings found) {
  constexpr std::size_t kMost = 5;
  if (const std::size_t count = found.size(); count > kMost) {
    found.resize(kMost);
    found.push_back(fmt::format("and {} more", count - kMost));
  }
  return join(found, "; ");
}

/// About how many launches would put the ratio clear of the limit for failing, or of that for passing.
double launches_to_decide(const Match& match, const Estimate& ratio, double tolerance) {
  constexpr double kUsual = 5;
  constexpr double kStandardErrors = 3;  // two for the interval, and one for the estimate to move by
  if (!ratio.has_interval()) return kUsual;
  const auto now = static_cast<double>(std::min(match.a->launches(), match.b->launches()));
  const double room = std::max(ratio.mean - std::log1p(tolerance), std::log(passing_limit(tolerance)) - ratio.mean);
  return std::max({kUsual, now + 1, std::ceil(now * ratio.variance * std::pow(kStandardErrors / room, 2))});
}

}  // namespace

std::vector<std::string> Gate::objections() const {
  std::vector<std::string> all;
  const auto object = [&](const std::string& fault, const Findings& found) {
    if (!found.empty()) all.push_back(fmt::format("{} {} ({})", names.b, fault, first_few(found)));
  };
  if (!b.complete) all.push_back(names.b + " was interrupted");
  if (!outputs_agree(b)) all.push_back(names.b + "'s targets disagree");
  object("has wrong or failed rows", broken_rows(*this));
  object("skipped rows that " + names.a + " verified", skipped_rows(*this));
  object("lost a device", lost_devices(*this));
  object("is slower", slowdowns(*this));
  return all;
}

std::vector<std::string> Gate::doubts() const {
  Findings unclear;
  Findings starved;
  double launches = 0;
  double highest = 0;
  for (const Match& match : matching.matches()) {
    const auto [verdict, ratio] = verdicts.on(match);
    if (verdict == Verdict::starved) starved.push_back(row_name(*match.b));
    if (verdict != Verdict::unclear) continue;
    unclear.push_back(fmt::format("{} by up to {}x", row_name(*match.b), three_digits(ratio.interval().high)));
    launches = std::max(launches, launches_to_decide(match, ratio.estimate, verdicts.tolerance()));
    highest = std::max(highest, ratio.interval().high);
  }

  std::vector<std::string> all;
  if (!unclear.empty()) {
    constexpr double kMostLaunches = 100;
    all.push_back(fmt::format("{} may be over {:g}% slower ({})", names.b,
                              100 * (passing_limit(verdicts.tolerance()) - 1), first_few(unclear)));
    all.push_back(fmt::format("{}, and --tolerance {} would pass those rows",
                              launches <= kMostLaunches
                                  ? fmt::format("--launches {} in both runs should decide", launches)
                                  : "more launches are unlikely to decide",
                              std::ceil(100 * (highest - 1) / 2)));
  }
  if (!starved.empty()) {
    all.push_back(fmt::format("some rows were starved ({})", first_few(starved)));
    all.emplace_back("neither more launches nor a wider tolerance would decide those: run again on idle cores");
  }
  return all;
}

}  // namespace amasia
