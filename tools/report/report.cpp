#include "tools/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "harness/algorithms/algorithm.hpp"
#include "harness/records/flags.hpp"
#include "tools/report/machine_tables.hpp"
#include "tools/tables/agreement_table.hpp"
#include "tools/tables/ranking_tables.hpp"
#include "tools/tables/result_tables.hpp"
#include "tools/tables/stream_tables.hpp"
#include "tools/tables/study_tables.hpp"

namespace amasia {
namespace {

std::vector<std::string> cautions_for(const Record& all, bool inputs_differ) {
  std::vector<std::string> cautions;
  const Rows timed = rows_where(rows_of(all), &Result::is_timed);
  for (const std::string& doubt : doubts_about(all.results)) cautions.push_back(doubt + ".");
  if (group_by(timed, &Result::cache).size() > 1)
    cautions.emplace_back("The runs differ in their state of the caches.");
  if (inputs_differ)
    cautions.emplace_back("The runs had different inputs, so their cases are kept apart, and name the input.");
  return cautions;
}

/// Cases down and targets across. The last line compares the targets over the cases that all ran unstarved.
Table summary_table(const Record& all, const std::vector<Rows>& showcases, const std::string& variant, TimeKind kind,
                    const std::string& title) {
  Rows rows;
  for (const Rows& showcase : showcases) {
    std::ranges::copy_if(showcase, std::back_inserter(rows),
                         [&](const Result* row) { return row->variant == variant && has_time(*row, kind); });
  }
  Table table{{"case"}, "l", {}, title + ", " + variant};
  std::map<Target, std::size_t> columns;
  Rows as_in_the_files = rows;
  std::ranges::sort(as_in_the_files);
  for (const Rows& column : group_by(as_in_the_files, &Result::target)) {
    columns[column.front()->target] = table.header.size();
    table.header.push_back(column.front()->target.name());
    table.alignment += 'r';
  }
  std::multimap<CaseKey, const Result*> untimed;
  for (const Result& row : all.results) {
    if (!row.is_timed() && row.variant == variant && columns.contains(row.target)) untimed.emplace(row.key, &row);
  }
  std::vector<double> log_sums(table.header.size());
  int shared_cases = 0;
  for (const Rows& same_case : group_by(rows, &Result::key)) {
    Table::Row& cells = table.rows.emplace_back(table.header.size(), "-");
    cells[0] = same_case.front()->key.label();
    for (auto [next, end] = untimed.equal_range(same_case.front()->key); next != end; ++next)
      cells[columns[next->second->target]] = name_of(next->second->status);
    const bool is_shared =
        same_case.size() + 1 == table.header.size() && std::ranges::none_of(same_case, &Result::is_starved);
    shared_cases += is_shared ? 1 : 0;
    for (const Result* row : same_case) {
      const std::size_t column = columns[row->target];
      cells[column] =
          fmt::format("{}{}", flags_of(*row).empty() ? "" : "† ", format_seconds(median(row->*kind.samples)));
      if (is_shared) log_sums[column] += std::log(median(row->*kind.samples));
    }
  }
  if (shared_cases == 0 || table.header.size() < 3) return table;
  Table::Row& means = table.rows.emplace_back(Table::Row{"speed-up over the first column (geometric mean)"});
  for (std::size_t column = 1; column < log_sums.size(); ++column) {
    means.push_back(three_digits(std::exp((log_sums[1] - log_sums[column]) / shared_cases)) + "x");
  }
  return table;
}

/// The agreement table in brief: a line for each series.
Table agreement_summary(const Record& all) {
  Table table{
      {"case", "comparisons", "largest difference", "tolerance", "outcome"}, "lrrrl", {}, "In brief, in grey levels"};
  const Rows compared = rows_where(rows_of(all), [](const Result& row) { return row.agreement.has_value(); });
  for (const Rows& series : group_by(compared, &Result::series)) {
    std::vector<Agreement> agreements;
    for (const Result* row : series) agreements.push_back(row->agreement.value_or(Agreement{}));
    const double tolerance = agreements.front().tolerance;
    for (const CrossCheck& check : all.cross_checks) {
      // Outputs that were verified in legs may rightly differ.
      if (!check.in_legs && check.key.series() == series.front()->series()) agreements.push_back(check.agreement);
    }
    table.rows.push_back(
        {series.front()->series().label(), std::to_string(agreements.size()),
         fmt::format("{:.2g}", std::ranges::max(agreements, {}, &Agreement::max_difference).max_difference),
         fmt::format("{:g}", tolerance),
         std::ranges::all_of(agreements, &Agreement::holds) ? "all agree" : "SOME DIFFER"});
  }
  return table;
}

Table bounds_table(const Record& all) {
  Table table{{"algorithm", "its tuned variants are bound by"}, "ll", {}, "What bounds each algorithm"};
  for (const Algorithm& algorithm : algorithms()) {
    if (std::ranges::any_of(all.results,
                            [&](const Result& row) { return row.key.algorithm == algorithm.name && row.is_timed(); }))
      table.rows.push_back({algorithm.name, algorithm.bound});
  }
  return table;
}

void typeset(Table& table) {
  for (Table::Row& row : table.rows) {
    for (std::size_t i = 0; i < row.size() && row.size() == table.header.size(); ++i) {
      if (table.alignment[i] == 'r') row[i] = with_micro_sign(row[i]);
    }
  }
}

Table titled(std::string title, Table table) {
  table.title = std::move(title);
  return table;
}

std::vector<Table> summary_tables(const Record& all, const Figures& figures, const Table& scores) {
  std::vector<Table> tables = {titled("Targets", device_table(all)),
                               titled("Scores, in input gigapixels a second", scores),
                               titled("The fastest for each case", fastest_table(all)),
                               titled("Where a CPU wins once transfers count", cpu_wins_table(all))};
  for (const std::string& variant : variants_in(rows_of(all))) {
    tables.push_back(summary_table(all, figures.showcases(), variant, kCompute, "Compute time"));
    tables.push_back(summary_table(all, figures.showcases(), variant, kEndToEnd, "End-to-end time"));
  }
  tables.push_back(titled("Ranks", rank_table(all)));
  return tables;
}

}  // namespace

Report make_report(const std::vector<NamedRecord>& records) {
  const JoinedCases cases = joined_by_case(records);
  const Record& all = cases.record;
  const Figures figures(all);
  std::vector<std::string> devices;
  for (const Rows& rows : group_by(rows_where(rows_of(all), &Result::is_timed), &Result::device)) {
    devices.push_back(rows.front()->device);
  }
  const auto is_sound = [](const Result& row) {
    return (row.status == Status::verified && !row.is_starved()) || row.status == Status::skipped;
  };
  Report report{join(devices, " · "), verdict(all),
                all.complete && !devices.empty() && outputs_agree(all) && std::ranges::all_of(all.results, is_sound),
                cautions_for(all, cases.inputs_differ)};
  if (records.size() == 1 && !records[0].record.label().empty())
    report.subject.insert(0, records[0].record.label() + ": ");
  report.sections = {
      {"Summary",
       "Each target is a device; \"x16\" counts its threads. Times are medians, from the input on the device to the "
       "output on the device, at the largest size that the most targets ran, and at another for those that did not. "
       "End-to-end times add the transfers. A dagger marks a flagged time. A score is the geometric mean of throughput "
       "over a fixed set of cases.",
       {},
       summary_tables(all, figures, score_table(joined(records)))},
      {"Throughput",
       "Input pixels over the compute time, whatever the number of iterations.",
       figures.throughput(),
       {titled("Crossover: each GPU against the fastest CPU target of its machine, with transfers counted",
               crossover_table(all)),
        titled("Batches", frame_rate_table(all))}},
      {"Streams",
       "A stream takes a batch from ordinary host memory back to it, in pieces whose transfers overlap their compute. "
       "The link's limit is the least time for its bytes, at the rates measured in the same run.",
       {},
       {titled("From host memory and back", stream_table(all))}},
      {"Roofline",
       fmt::format("The least bytes that any implementation must move, over the compute time, as a fraction of the "
                   "bandwidth of a "
                   "copy on the same device. It can pass 1, since {}. Where something other than memory bounds an "
                   "algorithm, a low fraction does not mean slow code.",
                   kWhyAboveRoofline),
       figures.roofline(),
       {bounds_table(all), titled("Performance portability: the harmonic mean of the fractions on several devices",
                                  portability_table(all))}},
      {"Stages", "From the upload to the download. A backend that works on host images transfers nothing.",
       figures.stages()},
      {"Thread scaling",
       "Efficiency is the speed-up over the growth in threads.",
       figures.scaling(),
       {titled("Speed-up and efficiency", scaling_table(all))}},
      {"Energy",
       "Read from the hardware's counters while it processes one image after another, without transfers. NVML covers "
       "the GPU's board, and RAPL the processor packages. Both include the power drawn at rest.",
       figures.energy(),
       {titled("Energy and power", energy_table(all))}},
      {"Agreement",
       "Each output is compared with a scalar reference, and with the same variant's output on the other targets.",
       {},
       {agreement_summary(all), titled("Every comparison's largest difference", agreement_table(all))}},
      {"Machines", "", {}, machine_tables(records, all)},
      {"Images", "The middle of each input, and of its verified output.", {}, {}, all.thumbnails},
      {"All results",
       fmt::format("Spread is the interquartile range over the median. Speed-up is over {} on the same machine.",
                   kBaselineInWords),
       {},
       {titled("Times", time_table(all))}}};

  for (Report::Section& section : report.sections) {
    std::erase_if(section.tables, [](const Table& table) { return table.rows.empty(); });
    std::ranges::for_each(section.tables, typeset);
  }
  std::erase_if(report.sections, [](const Report::Section& section) {
    return section.figures.empty() && section.tables.empty() && section.thumbnails.empty();
  });
  return report;
}

}  // namespace amasia
