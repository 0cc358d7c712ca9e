#include "tools/tables/ranking_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "tools/tables/scores.hpp"

namespace amasia {
namespace {

/// Of one case on one model of device: the best of its targets, and at most 1.
std::optional<double> efficiency_of(const Rows& rows) {
  const Rows verified = rows_where(rows, is_verified);
  if (verified.empty()) return 0;
  const Rows rated = without_starved(verified);
  if (rated.empty()) return std::nullopt;
  const std::optional<double> best = std::ranges::max(rated, {}, &Result::roofline_fraction)->roofline_fraction();
  return best ? std::optional(std::min(1.0, *best)) : std::nullopt;
}

/// Nothing if the case was not tried, or not rated, on all the devices.
std::optional<double> portability_of(const Rows& same_case, std::size_t devices) {
  const std::vector<Rows> by_device = group_by(same_case, &Result::device);
  if (by_device.size() < devices) return std::nullopt;
  double reciprocals = 0;
  for (const Rows& rows : by_device) {
    const std::optional<double> efficiency = efficiency_of(rows);
    if (!efficiency || *efficiency == 0) return efficiency;
    reciprocals += 1 / *efficiency;
  }
  return static_cast<double>(devices) / reciprocals;
}

}  // namespace

Table fastest_table(const Record& record) {
  Table table{{"compute", "on", "end to end", "on", "case"}, "rlrll"};
  for (const Rows& same_case : group_by(rows_where(rows_of(record), is_verified), &Result::key)) {
    Table::Row& cells = table.rows.emplace_back();
    for (const TimeKind kind : {kCompute, kEndToEnd}) {
      const auto seconds = [&](const Result* row) { return median(row->*kind.samples); };
      const Rows rows = rows_where(without_starved(same_case), [&](const Result& row) { return has_time(row, kind); });
      const Result* best = rows.empty() ? nullptr : std::ranges::min(rows, {}, seconds);
      cells.push_back(best != nullptr ? format_seconds(seconds(best)) : "-");
      cells.push_back(best != nullptr ? entrant_name(*best) : "-");
    }
    cells.push_back(same_case.front()->key.label());
    if (std::ranges::any_of(same_case, &Result::is_starved)) table.notes = {"Starved rows are left out."};
  }
  return table;
}

Table score_table(const Record& record, Sets sets) {
  Table table{{"target", "variant", "compute", "95% interval", "rank", "end to end", "95% interval", "rank"},
              "llrrrrrr"};
  const std::vector<Score> scores = scores_of(record);
  const auto giga = [](double rate) {
    return fmt::format("{:.{}f}", rate / 1e9, std::clamp(11 - static_cast<int>(std::log10(rate)), 0, 9));
  };
  for (std::string heading; const Score& score : scores) {
    if (sets == Sets::newest && score.set != scores.back().set) continue;
    if (heading != score.set) table.rows.push_back({heading = score.set});
    Table::Row& cells = table.rows.emplace_back(Table::Row{score.any->target.name(), score.any->variant});
    for (const auto kind : {&Score::compute, &Score::end_to_end}) {
      const Throughput& own = score.*kind;
      const auto is_ahead = [&](const Score& other) {
        return other.set == score.set && (other.*kind).pixels_per_second > own.pixels_per_second;
      };
      cells.push_back(giga(own.pixels_per_second));
      cells.push_back(own.interval ? fmt::format("{} to {}", giga(own.interval->low), giga(own.interval->high))
                                   : "one launch");
      cells.push_back(std::to_string(1 + std::ranges::count_if(scores, is_ahead)));
    }
  }
  return table;
}

Table portability_table(const Record& record) {
  const auto code_of = [](const Result& row) { return row.target.backend + " " + row.variant; };
  std::vector<Rows> codes = group_by(rows_of(record), code_of);
  std::erase_if(codes, [](const Rows& rows) { return group_by(rows, &Result::device).size() < 2; });

  Table table{{"case"}, "l" + std::string(codes.size(), 'r')};
  std::map<CaseKey, std::size_t> lines;
  Table::Row means(codes.size() + 1, "-");
  for (const Rows& rows : codes) {
    const std::size_t column = table.header.size();
    table.header.push_back(code_of(*rows.front()));
    std::vector<std::string> devices;
    for (const Rows& same_device : group_by(rows, &Result::device)) devices.push_back(same_device.front()->device);
    table.notes.push_back(fmt::format("{} ran on: {}", table.header.back(), join(devices, "; ")));

    double logs = 0;
    int cases = 0;
    for (const Rows& same_case : group_by(rows, &Result::key)) {
      const std::optional<double> portability = portability_of(same_case, devices.size());
      if (!portability) continue;
      const auto [line, is_new] = lines.emplace(same_case.front()->key, table.rows.size());
      if (is_new) table.rows.emplace_back(means.size(), "-").front() = line->first.label();
      table.rows[line->second][column] = fmt::format("{:.3f}", *portability);
      logs += std::log(*portability);
      means[column] = fmt::format("{:.3f}", std::exp(logs / ++cases));
    }
  }
  if (table.rows.empty()) return table;
  means.front() = "geometric mean";
  table.rows.push_back(means);
  return table;
}

}  // namespace amasia
