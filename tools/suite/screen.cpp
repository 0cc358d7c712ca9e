#include "tools/suite/screen.hpp"

#include <fmt/format.h>

#include "core/text/format.hpp"
#include "harness/baseline.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/records/flags.hpp"
#include "tools/tables/agreement_table.hpp"
#include "tools/tables/ranking_tables.hpp"
#include "tools/tables/result_tables.hpp"
#include "tools/tables/stream_tables.hpp"
#include "tools/tables/study_tables.hpp"

namespace amasia {
namespace {

void print(const std::string& heading, const Table& table) {
  if (!table.rows.empty()) fmt::print("\n{}\n{}", heading, to_terminal(table));
}

}  // namespace

void show_launch(std::size_t number, std::size_t total) { remark(fmt::format("Launch {} of {}\n", number, total)); }

void show_row(const Result& row, std::size_t number, std::size_t total) {
  remark(wrapped(fmt::format("[{:>{}}/{}] ", number, std::to_string(total).size(), total),
                 fmt::format("{}; {} {}: {}", row.key.label(), row.target.name(), row.variant,
                             row.is_timed() ? format_seconds(median(row.compute)) : outcome(row))));
}

void show_progress(const Result& row, const std::string& line) {
  remark(wrapped("    ", fmt::format("{}. {}", row.key.label(), line)));
}

void print_tables(const Record& record) {
  print("RANKS", rank_table(record));
  print("DEVICES", device_table(record));
  print(fmt::format("TIMES (medians; speed-up is over {})", kBaselineInWords), time_table(record));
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
}

void print_conclusion(const Record& record, const std::filesystem::path& folder, const std::filesystem::path& report) {
  print("FASTEST", fastest_table(record));
  const Table scores = score_table(record);
  print("SCORES (geometric means of input gigapixels a second)", scores);
  fmt::print("\n");
  if (scores.rows.empty())
    fmt::print("No score: that needs a set's cases verified, not starved, on generated inputs and cold caches.\n");
  for (const std::string& doubt : doubts_about(record.results)) fmt::print("{}", wrapped("", doubt + "."));
  fmt::print("{}\nSaved in {}\nThe report is {}\n", verdict(record), folder.string(), report.string());
}

}  // namespace amasia
