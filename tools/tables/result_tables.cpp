#include "tools/tables/result_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/format.hpp"
#include "core/text.hpp"
#include "tools/tables/groups.hpp"

namespace amasia {
namespace {

/// Plain OpenMP on the row's own thread count, or on the most that was run.
const Result* baseline_for(const Result& row, const Rows& same_case) {
  const Result* baseline = nullptr;
  for (const Result* other : same_case) {
    if (other->backend != "openmp" || other->variant != "plain" || !other->is_timed() || other->place() != row.place())
      continue;
    if (other->threads == row.threads) return other;
    if (baseline == nullptr || other->threads > baseline->threads) baseline = other;
  }
  return baseline;
}

Table::Row time_row(const Result& row, const Rows& same_case) {
  if (!row.is_timed()) return {row.target(), row.variant, outcome(row)};
  const Result* baseline = baseline_for(row, same_case);
  const auto fraction = row.roofline_fraction();
  std::vector<std::string> remarks = row.flags();
  remarks.insert(remarks.begin(), outcome(row));
  return {row.target(),
          row.variant,
          format_seconds(median(row.compute)),
          fmt::format("{:.1f}%", 100 * spread(row.compute)),
          row.end_to_end.empty() ? "-" : format_seconds(median(row.end_to_end)),
          format_amount(row.pixels_per_second(), "px/s"),
          fraction ? fmt::format("{:.2f}", *fraction) : "-",
          baseline != nullptr ? three_digits(median(baseline->compute) / median(row.compute)) + "x" : "-",
          join(remarks, ", ")};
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
    table.header.push_back(row->target());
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
  table.title = rows.front()->label;
  return table;
}

}  // namespace

std::string outcome(const Result& row) {
  std::string status = name_of(row.status);
  if (row.is_timed()) return status;
  return fmt::format("{}: {}", row.status == Status::skipped ? status : upper_case(status), row.message);
}

Table device_table(const Record& record) {
  Table table{{"target", "copy", "device"}, "lrl"};
  for (const Rows& rows : group_by(rows_of(record), &Result::target)) {
    const Result& row = **std::ranges::max_element(rows, {}, &Result::copy_bytes_per_second);
    const double bandwidth = row.copy_bytes_per_second;
    table.rows.push_back({row.target(), bandwidth > 0 ? format_amount(bandwidth, "B/s") : "-",
                          fmt::format("{} ({})", row.device, text_of(row.device_facts, "driver"))});
  }
  for (const auto& [backend, reason] : record.skipped_backends) table.rows.push_back({backend, "skipped: " + reason});
  return table;
}

Table time_table(const Record& record) {
  Table table{{"target", "variant", "compute", "spread", "end to end", "throughput", "roofline", "speed-up", "result"},
              "llrrrrrrl"};
  for (const Rows& same_case : group_by(rows_of(record), &Result::label)) {
    table.rows.push_back({same_case.front()->label});
    for (const Result* row : same_case) table.rows.push_back(time_row(*row, same_case));
  }
  return table;
}

std::vector<Table> stage_tables(const Record& record) {
  std::vector<Table> tables;
  for (const Rows& same_case : group_by(rows_where(rows_of(record), &Result::is_timed), &Result::label)) {
    std::size_t label_width = 0;
    std::size_t cell_width = 7;
    for (const std::string& name : stage_names(same_case)) label_width = std::max(label_width, name.size());
    for (const Result* row : same_case) cell_width = std::max(cell_width, row->target().size());
    const std::size_t fit = std::max<std::size_t>(1, (kTerminalColumns - 2 - label_width) / (cell_width + 2));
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

Table agreement_table(const Record& record) {
  Table table{{"output of", "against", "plain", "tuned"}, "llll"};
  for (const Rows& same_case : group_by(rows_of(record), &Result::label)) {
    const std::string& label = same_case.front()->label;
    table.rows.push_back({label});
    const auto first_row = static_cast<std::ptrdiff_t>(table.rows.size());
    std::vector<Table::Row> faults;
    const auto add = [&](const std::string& first, const std::string& second, const std::string& variant,
                         const Agreement& agreement) {
      auto cells = std::find_if(table.rows.begin() + first_row, table.rows.end(),
                                [&](const Table::Row& row) { return row[0] == first && row[1] == second; });
      if (cells == table.rows.end()) cells = table.rows.insert(cells, {first, second, "-", "-"});
      (*cells)[variant == "plain" ? 2 : 3] = agreement.holds() ? describe(agreement) : "DIFFERS";
      if (!agreement.holds()) faults.push_back({first, second, variant + ": " + describe(agreement)});
    };
    for (const Result* row : same_case) {
      if (row->agreement) add(row->target(), "reference", row->variant, *row->agreement);
    }
    for (const CrossCheck& check : record.cross_checks) {
      if (check.label == label) add(check.first, check.second, check.variant, check.agreement);
    }
    table.rows.insert(table.rows.end(), faults.begin(), faults.end());
  }
  return table;
}

bool outputs_agree(const Record& record) {
  return std::ranges::all_of(record.cross_checks, &Agreement::holds, &CrossCheck::agreement);
}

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
