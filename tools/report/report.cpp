#include "tools/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "harness/records/flags.hpp"
#include "tools/report/machine_tables.hpp"
#include "tools/tables/agreement_table.hpp"
#include "tools/tables/bound_tables.hpp"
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
  if (const auto ptx = remark_on_ptx(all.results, "the ")) cautions.push_back("Note: " + *ptx + ".");
  if (group_by(timed, &Result::cache).size() > 1)
    cautions.emplace_back("The runs differ in their state of the caches.");
  if (inputs_differ)
    cautions.emplace_back("The runs had different inputs, so their cases are kept apart, and name the input.");
  return cautions;
}

/// With the half-width of its 95% interval, if it has one.
std::string time_cell(const Result& row, TimeKind kind) {
  if (!row.is_timed()) return name_of(row.status);
  std::string time = (flags_of(row).empty() ? "" : "† ") + format_seconds(median(row.*kind.samples));
  const Estimate estimate = mean_time({&row}, kind);
  if (!estimate.has_interval()) return time;
  const double factor = estimate.interval().high / estimate.value();
  return factor < 1.25 ? fmt::format("{} ±{:.{}f}%", time, 100 * (factor - 1), factor < 1.1 ? 1 : 0)
                       : fmt::format("{} ×/{}", time, three_digits(factor));
}

Rows of_variant(const std::vector<Rows>& showcases, const std::string& variant) {
  Rows rows;
  for (const Rows& showcase : showcases)
    std::ranges::copy_if(showcase, std::back_inserter(rows),
                         [&](const Result* row) { return row->variant == variant; });
  return rows;
}

/// Cases down and targets across. The last line compares the targets over the cases that all ran unstarved.
Table summary_table(const Record& all, const std::vector<Rows>& showcases, const std::string& variant, TimeKind kind,
                    const std::string& title) {
  Rows rows = rows_where(of_variant(showcases, variant), [&](const Result& row) { return has_time(row, kind); });
  std::set<Target> targets;
  std::set<CaseKey> keys;
  for (const Result* row : rows) targets.insert(row->target), keys.insert(row->key);
  std::map<std::string, double> log_sums;
  int shared_cases = 0;
  for (const Rows& same_case : group_by(without_starved(rows), &Result::key)) {
    if (same_case.size() < targets.size()) continue;
    ++shared_cases;
    for (const Result* row : same_case) log_sums[row->target.name()] += std::log(median(row->*kind.samples));
  }
  for (const Result& row : all.results) {
    if (!row.is_timed() && row.variant == variant && targets.contains(row.target) && keys.contains(row.key))
      rows.push_back(&row);
  }
  Table table = cases_by_targets(rows, [&](const Result& row) { return time_cell(row, kind); });
  table.title = title + ", " + variant;
  if (std::ranges::any_of(rows, [](const Result* row) { return row->launches() > 1; }))
    table.notes = {
        "After a time comes its 95% interval, from the launches: ± a percentage, or ×/ a factor either way."};
  if (shared_cases == 0 || targets.size() < 2) return table;
  Table::Row& means = table.rows.emplace_back(Table::Row{"speed-up over the first column (geometric mean)"});
  for (const std::string& target : std::span(table.header).subspan(1))
    means.push_back(three_digits(std::exp((log_sums[table.header[1]] - log_sums[target]) / shared_cases)) + "x");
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

std::vector<Table> bound_tables(const Record& all, const Figures& figures) {
  std::vector<Table> tables = {titled("Measured ceilings", ceiling_table(all))};
  for (const std::string& variant : variants_in(rows_of(all))) {
    const Rows rows = rows_where(of_variant(figures.showcases(), variant), &Result::bound);
    tables.push_back(titled("The nearest ceiling, " + variant, cases_by_targets(rows, describe_bound)));
  }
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
       figures.overview(), summary_tables(all, figures, score_table(joined(records)))},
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
      {"Bounds",
       "A ceiling is a peak rate that a small kernel measured on the target. A row is bound by the ceiling that its "
       "counted work comes nearest to, and is unexplained if none passes 0.3.",
       figures.roofs(), bound_tables(all, figures)},
      {"Roofline",
       fmt::format("The least bytes that any implementation must move, over the compute time, as a fraction of the "
                   "bandwidth of a "
                   "copy on the same device. It can pass 1, since {}. Where something other than memory bounds an "
                   "algorithm, a low fraction does not mean slow code.",
                   kWhyAboveRoofline),
       figures.roofline(),
       {titled("Performance portability: the harmonic mean of the fractions on several devices",
               portability_table(all))}},
      {"Stages", "Of the variants that have several. The transfers are left out, since they would dwarf the rest.",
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
