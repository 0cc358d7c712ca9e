#include "tools/tables/result_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "harness/records/flags.hpp"
#include "tools/tables/groups.hpp"

namespace amasia {
namespace {

/// The baseline on the row's own thread count, or on the most that was run.
const Result* baseline_for(const Result& row, const Rows& baselines) {
  const Result* baseline = nullptr;
  for (const Result* other : baselines) {
    if (other->place() != row.place()) continue;
    if (other->target.threads == row.target.threads) return other;
    if (baseline == nullptr || other->target.threads > baseline->target.threads) baseline = other;
  }
  return baseline;
}

Table::Row time_row(const Result& row, const Rows& baselines) {
  if (!row.is_timed()) return {row.target.name(), row.variant, outcome(row)};
  const Result* baseline = baseline_for(row, baselines);
  const bool has_speed_up = baseline != nullptr && row.has_speed() && !baseline->is_starved() && !row.is_starved();
  const auto fraction = row.roofline_fraction();
  std::vector<std::string> remarks = flags_of(row);
  remarks.insert(remarks.begin(), outcome(row));
  if (row.is_above_roofline()) remarks.back() += " *";
  return {row.target.name(),
          row.variant,
          format_seconds(median(row.compute)),
          fmt::format("{:.1f}%", 100 * spread(row.compute)),
          row.end_to_end.empty() ? "-" : format_seconds(median(row.end_to_end)),
          row.has_speed() ? format_amount(row.pixels_per_second(), "px/s") : "-",
          fraction ? fmt::format("{:.2f}", *fraction) : "-",
          has_speed_up ? three_digits(median(baseline->compute) / median(row.compute)) + "x" : "-",
          join(remarks, ", ")};
}

std::string describe_link(const Link& link) {
  return fmt::format("uploads at {}, downloads at {}, latency {}", format_amount(link.upload_bytes_per_second, "B/s"),
                     format_amount(link.download_bytes_per_second, "B/s"), format_seconds(link.latency_seconds));
}

/// The stages of all the rows. One that an earlier row lacks goes after the stage that it follows in its own.
std::vector<std::string> stage_names(const Rows& rows) {
  std::vector<std::string> names;
  for (const Result* row : rows) {
    auto place = names.begin();
    for (const StageTime& stage : row->stages) {
      const auto found = std::ranges::find(names, stage.name);
      place = (found != names.end() ? found : names.insert(place, stage.name)) + 1;
    }
  }
  return names;
}

Table stage_table(const Rows& rows) {
  Table table{{"stage"}, "l", {{""}}};
  for (const Result* row : rows) {
    table.header.push_back(row->target.name());
    table.alignment += 'r';
    table.rows.front().push_back(row->variant);
  }
  for (const std::string& name : stage_names(rows)) {
    Table::Row& cells = table.rows.emplace_back(Table::Row{name});
    for (const Result* row : rows) {
      const auto stage = std::ranges::find(row->stages, name, &StageTime::name);
      cells.push_back(stage == row->stages.end() || stage->seconds == 0 ? "-" : format_seconds(stage->seconds));
    }
  }
  table.title = rows.front()->key.label();
  return table;
}

}  // namespace

std::string outcome(const Result& row) {
  std::string status = name_of(row.status);
  if (row.is_timed()) return row.is_in_legs() ? status + " in legs" : status;
  return fmt::format("{}: {}", row.status == Status::skipped ? status : upper_case(status), row.message);
}

Table device_table(const Record& record) {
  Table table{{"target", "copy", "device"}, "lrl"};
  for (const Rows& rows : group_by(rows_of(record), &Result::target)) {
    const Result& row = **std::ranges::max_element(rows, {}, &Result::copy_bytes_per_second);
    const double bandwidth = row.copy_bytes_per_second;
    table.rows.push_back({row.target.name(), bandwidth > 0 ? format_amount(bandwidth, "B/s") : "-",
                          fmt::format("{} ({})", row.device, text_of(row.device_facts, "driver"))});
    const auto linked = std::ranges::find_if(rows, [](const Result* one) { return one->link.has_value(); });
    if (linked != rows.end()) table.rows.push_back({"", describe_link((*linked)->link.value_or(Link{}))});
    const auto faulty = std::ranges::find_if(rows, [](const Result* one) { return !one->timer_fault.empty(); });
    if (faulty != rows.end()) table.rows.push_back({"", "timed by the host, as " + (*faulty)->timer_fault});
  }
  for (const auto& [backend, reason] : record.skipped_backends) table.rows.push_back({backend, "skipped: " + reason});
  return table;
}

Table time_table(const Record& record) {
  Table table{{"target", "variant", "compute", "spread", "end to end", "throughput", "roofline", "speed-up", "result"},
              "llrrrrrrl"};
  for (const Rows& same_case : group_by(rows_of(record), &Result::key)) {
    table.rows.push_back({same_case.front()->key.label()});
    const Rows baselines = rows_where(same_case, [](const Result& row) {
      return row.target.backend == kBaselineBackend && is_baseline_variant(row) && row.has_speed();
    });
    for (const Result* row : same_case) table.rows.push_back(time_row(*row, baselines));
  }
  if (std::ranges::any_of(record.results, &Result::is_above_roofline)) {
    table.notes = {fmt::format("* The roofline fraction is above 1, since {}.", kWhyAboveRoofline)};
  }
  return table;
}

Table frame_rate_table(const Record& record) {
  Table table{{"target", "variant", "a frame", "frames a second", "with transfers"}, "llrrr"};
  const Rows batches =
      rows_where(rows_of(record), [](const Result& row) { return row.key.frames > 1 && row.has_speed(); });
  for (const Rows& same_case : group_by(batches, &Result::key)) {
    table.rows.push_back({same_case.front()->key.label()});
    for (const Result* row : same_case) {
      const double whole = row->end_to_end.empty() ? 0 : median(row->end_to_end);
      table.rows.push_back({row->target.name(), row->variant, format_seconds(1 / row->frames_per_second()),
                            three_digits(row->frames_per_second()),
                            whole > 0 ? three_digits(static_cast<double>(row->key.frames) / whole) : "-"});
    }
  }
  return table;
}

std::vector<Table> stage_tables(const Record& record) {
  std::vector<Table> tables;
  for (const Rows& same_case : group_by(rows_where(rows_of(record), &Result::is_timed), &Result::key)) {
    std::size_t label_width = 0;
    std::size_t cell_width = 7;
    for (const std::string& name : stage_names(same_case)) label_width = std::max(label_width, name.size());
    for (const Result* row : same_case)
      cell_width = std::max({cell_width, row->target.name().size(), row->variant.size()});
    const std::size_t fit =
        std::max<std::size_t>(1, (kTerminalColumns - std::min(kTerminalColumns, 2 + label_width)) / (cell_width + 2));
    // If they do not all fit, the same variant stays side by side.
    for (const Rows& rows :
         same_case.size() <= fit ? std::vector<Rows>(1, same_case) : group_by(same_case, &Result::variant)) {
      for (std::size_t first = 0; first < rows.size(); first += fit) {
        const auto part = std::span(rows).subspan(first, std::min(fit, rows.size() - first));
        tables.push_back(stage_table({part.begin(), part.end()}));
      }
    }
  }
  return tables;
}

bool outputs_agree(const Record& record) { return std::ranges::all_of(record.cross_checks, &CrossCheck::passes); }

std::string verdict(const Record& record) {
  const std::size_t total = record.results.size();
  std::string counts;
  for (const Status status : kStatuses) {
    const auto count = static_cast<std::size_t>(std::ranges::count(record.results, status, &Result::status));
    if (count == total && status == Status::verified && total > 1 && record.complete && outputs_agree(record)) {
      return fmt::format("All {} results are verified.", total);
    }
    if (count > 0) counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, name_of(status));
  }
  return fmt::format("Results: {}.{}{}", counts.empty() ? "none" : counts,
                     outputs_agree(record) ? "" : " Some targets' outputs disagree.",
                     record.complete ? "" : " The run was cut short.");
}

}  // namespace amasia
