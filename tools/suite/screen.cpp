#include "tools/suite/screen.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <ranges>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "harness/baseline.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/records/flags.hpp"
#include "tools/tables/agreement_table.hpp"
#include "tools/tables/bound_tables.hpp"
#include "tools/tables/overview_tables.hpp"
#include "tools/tables/ranking_tables.hpp"
#include "tools/tables/result_tables.hpp"
#include "tools/tables/stream_tables.hpp"
#include "tools/tables/study_tables.hpp"

namespace amasia {
namespace {

void print(const std::string& heading, const Table& table) {
  if (!table.rows.empty()) fmt::print("\n{}\n{}", heading, to_terminal(table));
}

void print_tables(const Record& record) {
  print("RANKS", rank_table(record));
  print("DEVICES", device_table(record));
  print("CEILINGS (measured peak rates)", ceiling_table(record));
  print(fmt::format("TIMES (medians; speed-up is over {})", kBaselineInWords), time_table(record));
  for (const Rows& rows : group_by(rows_where(rows_of(record), &Result::bound), &Result::variant))
    print(fmt::format("BOUNDS of {} (the nearest ceiling, and the fraction of it)", printable(rows.front()->variant)),
          cases_by_targets(rows, describe_bound));
  print("BATCHES (frames a second)", frame_rate_table(record));
  print("STREAMS (from ordinary host memory back to it)", stream_table(record));
  print("WHERE A CPU WINS ONCE TRANSFERS COUNT", cpu_wins_table(record));
  print("THREAD SCALING (over the fewest threads)", scaling_table(record));
  print("CROSSOVER (each GPU against the fastest CPU target, with transfers)", crossover_table(record));
  print("PERFORMANCE PORTABILITY (the harmonic mean of the roofline fractions)", portability_table(record));
  print("ENERGY (sustained, without transfers)", energy_table(record));
  fmt::print("\nSTAGES\n");
  for (const Table& table : stage_tables(record)) fmt::print("{}\n", to_terminal(table));
  fmt::print("AGREEMENT (largest difference, in grey levels)\n{}", to_terminal(agreement_table(record)));
  print("FASTEST", fastest_table(record));
}

void print_overview(const Record& record) {
  print("DEVICES", device_table(record));
  fmt::print("\nCOMPUTE TIMES (--verbose and the report have more)\n");
  for (const Table& table : overview_tables(record)) fmt::print("{}", to_terminal(table));
}

void print_faults(const Record& record) {
  constexpr std::size_t kMost = 5;
  std::vector<std::string> faults;
  for (const Result* row : rows_where(rows_of(record), std::not_fn(&Result::is_timed)))
    faults.push_back(fmt::format("{} on {}: {}", row->key.label(), entrant_name(*row), outcome(*row)));
  for (const CrossCheck& check : record.cross_checks) {
    if (!check.passes())
      faults.push_back(fmt::format("{} differs between {} and {}: {}", check.key.label(), check.first.target.name(),
                                   check.second.target.name(), describe(check.agreement)));
  }
  for (const std::string& fault : faults | std::views::take(kMost)) fmt::print("{}", wrapped("", fault));
  if (faults.size() > kMost) fmt::print("The report has {} more of those.\n", faults.size() - kMost);
}

}  // namespace

void Screen::overwrite(const std::string& line) const {
  winsize terminal{};
  if (is_verbose_ || ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  std::size_t end = std::min<std::size_t>(line.size(), (terminal.ws_col > 0 ? terminal.ws_col : 80) - 1);
  while (end > 0 && continues_character(line[end])) --end;
  remark("\r\033[K" + printable(line.substr(0, end)));
}

void Screen::show(const std::string& start, const std::string& text) const {
  is_verbose_ ? remark(wrapped(start, text)) : overwrite(launch_ + start + text);
}

void Screen::announce_long_run(std::size_t rows, std::size_t launches) {
  remark(wrapped(
      "", fmt::format("This is a long run: {} measurements, which may take many minutes, or hours on a few cores. "
                      "Ctrl-C keeps what has finished, and --resume goes on from there.",
                      rows * launches)));
}

void Screen::show_launch(std::size_t number, std::size_t total) {
  launch_ = fmt::format("Launch {} of {}", number, total) + (is_verbose_ ? "\n" : " ");
  is_verbose_ ? remark(launch_) : overwrite(launch_);
}

void Screen::show_row(const Result& row, std::size_t number, std::size_t total) const {
  show(fmt::format("[{:>{}}/{}] ", number, std::to_string(total).size(), total),
       fmt::format("{}; {} {}: {}", row.key.label(), row.target.name(), row.variant,
                   row.is_timed() ? format_seconds(median(row.compute)) : outcome(row)));
}

void Screen::show_progress(const Result& row, const std::string& line) const {
  show("    ", fmt::format("{}. {}", row.key.label(), line));
}

void Screen::conclude(const Record& record, const std::filesystem::path& folder,
                      const std::filesystem::path& report) const {
  overwrite("");
  is_verbose_ ? print_tables(record) : print_overview(record);
  const Table scores = score_table(record, is_verbose_ ? Sets::all : Sets::newest);
  print("SCORES (geometric means of input gigapixels a second)", scores);
  fmt::print("\n");
  if (scores.rows.empty())
    fmt::print("No score: that needs a set's cases verified, not starved, on generated inputs and cold caches.\n");
  for (const std::string& doubt : doubts_about(record.results)) fmt::print("{}", wrapped("", doubt + "."));
  if (const auto ptx = remark_on_ptx(record.results, "the ")) fmt::print("{}", wrapped("", "Note: " + *ptx + "."));
  if (!is_verbose_) print_faults(record);
  fmt::print("{}\nSaved in {}\nThe report is {}\n", verdict(record), folder.string(), report.string());
}

}  // namespace amasia
