#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <type_traits>
#include <vector>

#include "harness/baseline.hpp"
#include "harness/records/launches.hpp"
#include "harness/records/record.hpp"
#include "tools/statistics/student.hpp"

namespace amasia {

using Rows = std::vector<const Result*>;

inline Rows rows_of(const Record& record) {
  Rows rows;
  for (const Result& row : record.results) rows.push_back(&row);
  return rows;
}

template <class Predicate>
Rows rows_where(Rows rows, Predicate keep) {
  std::erase_if(rows, [&](const Result* row) { return !std::invoke(keep, *row); });
  return rows;
}

/// Groups of rows with equal `key(row)`, in order of first appearance.
template <class Key>
std::vector<Rows> group_by(const Rows& rows, Key key) {
  std::map<std::decay_t<std::invoke_result_t<Key, const Result&>>, std::size_t> indices;
  std::vector<Rows> groups;
  for (const Result* row : rows) {
    const auto [entry, is_new] = indices.emplace(std::invoke(key, *row), groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(row);
  }
  return groups;
}

inline bool is_baseline_variant(const Result& row) { return row.variant == kBaselineVariant; }

/// The rows' variants in order of first appearance, but with the baseline last.
inline std::vector<std::string> variants_in(const Rows& rows) {
  std::vector<std::string> names;
  for (const Rows& group : group_by(rows, &Result::variant)) names.push_back(group.front()->variant);
  if (std::erase(names, kBaselineVariant) > 0) names.emplace_back(kBaselineVariant);
  return names;
}

/// The geometric mean of the rows' times, from their launches. All must have that kind of time.
inline Estimate mean_time(const Rows& rows, TimeKind kind = kCompute) {
  std::vector<Samples> medians;
  for (const Result* row : rows) medians.push_back(launch_medians(*row, kind));
  return geometric_mean(medians);
}

inline bool has_time(const Result& row, TimeKind kind) {
  return !(row.*kind.samples).empty() && median(row.*kind.samples) > 0;
}
inline bool is_verified(const Result& row) { return row.status == Status::verified; }
inline Rows without_starved(const Rows& rows) { return rows_where(rows, std::not_fn(&Result::is_starved)); }

/// The algorithm, the shape and the parameters. A key has only the options that were typed, which may be defaults.
inline std::pair<CaseKey, std::set<std::string>> problem_of(const Result& row) {
  // As text, since another program may write 2.0 as 2, and in another order.
  std::set<std::string> parameters;
  for (const auto& [name, value] : row.parameters) parameters.insert(name + " " + to_text(value));
  return {{row.key.algorithm, row.key.size, row.key.frames, row.key.layout}, parameters};
}

/// What the rows of one variant on one target have in common.
inline std::pair<Target, std::string> entrant_of(const Result& row) { return {row.target, row.variant}; }
inline std::string entrant_name(const Result& row) { return row.target.name() + " " + row.variant; }

}  // namespace amasia
