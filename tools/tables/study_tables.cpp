#include "tools/tables/study_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/text/format.hpp"

namespace amasia {
namespace {

struct Duel {
  Size size;
  double speed_up;  ///< of the GPU
};

std::vector<Duel> duels_of(const Rows& gpu_rows, const Rows& series) {
  std::vector<Duel> duels;
  for (const Result* gpu : gpu_rows) {
    Rows rivals = rows_where(series, [&](const Result& row) {
      return !row.is_gpu() && row.key.size == gpu->key.size && row.place() == gpu->place();
    });
    // A variant that only the GPU has meets the CPU's best.
    const Rows alike = rows_where(rivals, [&](const Result& row) { return row.variant == gpu->variant; });
    if (!alike.empty()) rivals = alike;
    // A starved rival may truly be the fastest.
    if (rivals.empty() || std::ranges::any_of(rivals, &Result::is_starved)) continue;
    const auto seconds = [](const Result* row) { return median(row->end_to_end); };
    duels.push_back({gpu->key.size, seconds(std::ranges::min(rivals, {}, seconds)) / seconds(gpu)});
  }
  std::ranges::sort(duels, {}, [](const Duel& duel) { return duel.size.pixels(); });
  return duels;
}

std::string describe_crossover(const std::vector<Duel>& duels) {
  const auto last_loss =
      std::find_if(duels.rbegin(), duels.rend(), [](const Duel& duel) { return duel.speed_up <= 1; });
  if (last_loss == duels.rbegin()) return "slower at " + format_size(duels.back().size);
  const std::string first_win = format_size(last_loss.base()->size);
  return last_loss == duels.rend() ? fmt::format("from {}, the smallest run", first_win)
                                   : fmt::format("from {}; slower at {}", first_win, format_size(last_loss->size));
}

}  // namespace

std::vector<Rows> thread_sweeps(const Rows& rows) {
  std::vector<Rows> sweeps =
      group_by(rows_where(rows, [](const Result& row) { return row.has_speed() && row.target.threads > 0; }),
               [](const Result& row) { return std::tuple(row.key, row.place(), row.variant); });
  std::erase_if(sweeps, [](const Rows& sweep) { return sweep.size() < 2; });
  for (Rows& sweep : sweeps) std::ranges::sort(sweep, {}, [](const Result* row) { return row->target; });
  return sweeps;
}

Table scaling_table(const Record& record) {
  Table table{{"target", "variant", "compute", "speed-up", "efficiency"}, "llrrr"};
  for (const Rows& same_case : group_by(rows_of(record), &Result::key)) {
    const std::vector<Rows> sweeps = thread_sweeps(same_case);
    if (!sweeps.empty()) table.rows.push_back({same_case.front()->key.label()});
    for (const Rows& sweep : sweeps) {
      const Rows rated = without_starved(sweep);
      for (const Result* row : sweep) {
        Table::Row& cells =
            table.rows.emplace_back(Table::Row{row->target.name(), row->variant, format_seconds(median(row->compute))});
        if (row->is_starved()) {
          cells.emplace_back("starved");
          continue;
        }
        const double speed_up = median(rated.front()->compute) / median(row->compute);
        cells.push_back(three_digits(speed_up) + "x");
        cells.push_back(fmt::format("{:.0f}%", 100 * speed_up * rated.front()->target.threads / row->target.threads));
      }
    }
  }
  return table;
}

Table crossover_table(const Record& record) {
  Table table{{"GPU", "variant", "at the largest", "faster than the CPU"}, "llrl"};
  const Rows timed = rows_where(rows_of(record), [](const Result& row) { return has_time(row, kEndToEnd); });
  for (const Rows& series : group_by(timed, &Result::series)) {
    bool has_heading = false;
    for (const Rows& gpu : group_by(rows_where(without_starved(series), &Result::is_gpu), entrant_of)) {
      const std::vector<Duel> duels = duels_of(gpu, series);
      if (duels.size() < 2) continue;
      if (!std::exchange(has_heading, true)) table.rows.push_back({series.front()->series().label()});
      table.rows.push_back({gpu.front()->target.name(), gpu.front()->variant, three_digits(duels.back().speed_up) + "x",
                            describe_crossover(duels)});
    }
  }
  return table;
}

Table energy_table(const Record& record) {
  Table table{{"target", "variant", "an image", "power", "source"}, "llrrl"};
  const Rows asked = rows_where(rows_of(record), [](const Result& row) { return row.energy.has_value(); });
  for (const Rows& same_case : group_by(rows_where(asked, &Result::has_energy), &Result::key)) {
    table.rows.push_back({same_case.front()->key.label()});
    for (const Result* row : same_case) {
      const Energy energy = row->energy.value_or(Energy{});
      table.rows.push_back({row->target.name(), row->variant, format_amount(energy.joules_per_image, "J"),
                            format_amount(energy.watts, "W"), energy.source});
    }
  }
  const Rows unmeasured = rows_where(asked, std::not_fn(&Result::has_energy));
  if (!unmeasured.empty() && !table.rows.empty()) table.rows.push_back({"without a figure"});
  for (const Rows& rows : group_by(unmeasured, &Result::target)) {
    const Result& row = *rows.front();
    table.rows.push_back({row.target.name(), std::string(kNotAvailable) + row.energy.value_or(Energy{}).unavailable});
  }
  return table;
}

Table rank_table(const Record& record) {
  Table table{{"target", "host", "verified", "outliers", "device"}, "llrrl"};
  Rows ranked = rows_where(rows_of(record), [](const Result& row) { return row.place().rank.has_value(); });
  std::ranges::sort(ranked, {},
                    [](const Result* row) { return std::tuple(row->place().run, row->host, row->place().rank, row); });
  for (const Rows& rows : group_by(ranked, &Result::target)) {
    table.rows.push_back(
        {rows.front()->target.name(), rows.front()->host,
         fmt::format("{} of {}", std::ranges::count(rows, Status::verified, &Result::status), rows.size()),
         std::to_string(std::ranges::count(rows, true, &Result::outlier)), rows.front()->device});
  }
  return table;
}

}  // namespace amasia
