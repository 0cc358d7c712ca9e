#include "tools/report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/text/format.hpp"
#include "tools/tables/bound_tables.hpp"
#include "tools/tables/study_tables.hpp"

namespace amasia {
namespace {

Rows with_most_threads(const Rows& rows) {
  std::map<std::pair<Place, std::string>, int> most;
  const auto most_for = [&](const Result& row) -> int& { return most[{row.place(), row.target.backend}]; };
  for (const Result* row : rows) most_for(*row) = std::max(most_for(*row), row->target.threads_asked());
  return rows_where(rows, [&](const Result& row) { return row.target.threads_asked() == most_for(row); });
}

/// The largest size that the most targets ran, and then in the same way others, until each has been shown.
std::vector<Rows> showcases_of(const Rows& rows) {
  std::vector<Rows> showcases;
  for (const Rows& series : group_by(rows, &Result::series)) {
    for (Rows unshown = series; !unshown.empty();) {
      const CaseKey key = std::ranges::max(group_by(unshown, &Result::key), {},
                                           [](const Rows& same_size) {
                                             return std::pair(same_size.size(), same_size.front()->key.size.pixels());
                                           })
                              .front()
                              ->key;
      std::set<std::pair<Target, std::string>> shown;
      for (const Result* row :
           showcases.emplace_back(rows_where(series, [&](const Result& one) { return one.key == key; })))
        shown.insert(entrant_of(*row));
      std::erase_if(unshown, [&](const Result* row) { return shown.contains(entrant_of(*row)); });
    }
  }
  return showcases;
}

/// A bar's figure, with the reason not to set it against the others.
std::string marked(const std::string& figure, const Result& row) {
  return row.is_starved() ? figure + ", starved" : figure;
}

/// Adds the figure under a name that is unique, and has only letters, digits and dashes.
template <class Chart>
void add(std::vector<Figure>& figures, const std::string& words, const Chart& chart) {
  std::string stem;
  for (const char letter : words.substr(0, 80)) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    if (is_plain || !stem.ends_with('-')) stem += is_plain ? letter : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  std::string name = stem;
  for (int copy = 2; std::ranges::count(figures, name, &Figure::name) > 0; ++copy)
    name = fmt::format("{}-{}", stem, copy);
  figures.push_back({name, to_svg(chart), std::is_same_v<Chart, DotChart>});
  if constexpr (std::is_same_v<Chart, LineChart>) {
    LineChart bare = chart;
    figures.back().legend = std::exchange(bare.legend, {});
    figures.back().without_legend = to_svg(bare);
  }
}

std::string size_label(Size size) { return size.rows == size.cols ? fmt::format("{}²", size.rows) : format_size(size); }

/// Of a figure that is `value` at the row's median, and falls as its time grows.
std::optional<Interval> error_of(const Result& row, double value) {
  const Estimate time = mean_time({&row});
  if (!time.has_interval()) return std::nullopt;
  const auto [shortest, longest] = time.interval();
  return Interval{value * median(row.compute) / longest, value * median(row.compute) / shortest};
}

std::optional<Interval> error_of_speed_up(const Result& row, const Result& base) {
  const Estimate speed_up = mean_time({&base}) / mean_time({&row});
  return speed_up.has_interval() && &row != &base ? std::optional(speed_up.interval()) : std::nullopt;
}

}  // namespace

std::string with_micro_sign(std::string amount) {
  for (const char* unit : {" us", " uJ"}) {
    const std::size_t at = amount.find(unit);
    if (at != std::string::npos && (at + 3 == amount.size() || amount[at + 3] == ' ')) amount.replace(at + 1, 1, "µ");
  }
  return amount;
}

Figures::Figures(const Record& record)
    : all_(rows_where(rows_of(record), &Result::has_speed)),
      shown_(with_most_threads(all_)),
      showcases_(showcases_of(shown_)) {
  std::size_t looks = 0;
  // The baseline takes the look of the first other variant on its target.
  for (const Rows& same_target : group_by(shown_, &Result::target)) {
    const std::size_t first = looks;
    for (const std::string& variant : variants_in(same_target)) {
      const bool shares = variant == kBaselineVariant && looks > first;
      numbers_[{same_target.front()->target, variant}] = shares ? first : looks++;
    }
  }
}

Look Figures::look_of(const Result& row) const { return {numbers_.at(entrant_of(row)), is_baseline_variant(row)}; }

Legend Figures::legend_of(const Rows& rows) const {
  const bool names_variants = variants_in(rows_where(rows, std::not_fn(is_baseline_variant))).size() > 1;
  Legend legend;
  for (const Rows& alike : group_by(rows, [&](const Result& row) { return look_of(row).number; })) {
    const Result& row = *std::ranges::min(alike, {}, [](const Result* one) { return is_baseline_variant(*one); });
    legend.push_back(
        {fmt::format("{}, {}", names_variants ? entrant_name(row) : row.target.name(), row.device), look_of(row)});
  }
  return legend;
}

std::vector<Figure> Figures::overview() const {
  DotChart chart{"Every case on every target",
                 fmt::format("Throughput, without transfers. Hollow: {}.", kBaselineVariant),
                 "input gigapixels a second"};
  for (const Rows& showcase : showcases_) {
    DotChart::Line line{showcase.front()->key.label()};
    for (const Result* row : without_starved(showcase)) {
      const double rate = row->pixels_per_second() / 1e9;
      line.dots.push_back({rate, look_of(*row), error_of(*row, rate)});
    }
    if (!line.dots.empty()) chart.lines.push_back(line);
  }
  chart.legend = legend_of(shown_);
  std::vector<Figure> figures;
  if (!chart.lines.empty()) add(figures, "overview", chart);
  return figures;
}

std::vector<Figure> Figures::roofs() const {
  std::vector<Figure> figures;
  const Rows counted = rows_where(without_starved(shown_), [](const Result& row) {
    return amount_of(row.work, "float") > 0 && amount_of(row.work, "memory") > 0 &&
           amount_of(row.ceilings, "float") > 0 && row.copy_bytes_per_second > 0;
  });
  const std::vector<Rows> cases = showcases_of(counted);
  for (const Rows& rows : group_by(counted, &Result::target)) {
    const Result& any = *rows.front();
    LineChart chart{
        "Roofline of " + any.target.name(),
        fmt::format("{}. Grey: its memory's roof and its arithmetic's. Hollow: {}.", any.device, kBaselineVariant),
        "float operations for each byte", "GFLOP/s"};
    const double peak = ceiling_of(rows, "float") / 1e9;
    const double ridge = ceiling_of(rows, "float") / ceiling_of(rows, "memory");
    double least = ridge;
    double most = ridge;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      chart.legend.push_back({cases[i].front()->key.label(), {i}});
      for (const Result* row : rows_where(cases[i], [&](const Result& one) { return one.target == any.target; })) {
        const double intensity = row->work.at("float") / row->work.at("memory");
        const double rate = row->work.at("float") / median(row->compute) / 1e9;
        chart.lines.push_back({{i, is_baseline_variant(*row)}, {{intensity, rate, error_of(*row, rate)}}});
        least = std::min(least, intensity), most = std::max(most, intensity);
      }
    }
    chart.ideal = {{least / 2, peak * least / 2 / ridge}, {ridge, peak}, {2 * most, peak}};
    add(figures, "roofs " + any.target.name(), chart);
  }
  return figures;
}

std::vector<Figure> Figures::throughput() const {
  std::vector<Figure> figures;
  for (const Rows& series : group_by(shown_, &Result::series)) {
    const std::string name = series.front()->series().label();
    if (group_by(series, &Result::key).size() == 1) continue;
    LineChart chart{name, fmt::format("Throughput, without transfers. Dashed: {}.", kBaselineVariant),
                    "image size, in pixels", "input gigapixels a second"};
    const Rows drawn = without_starved(series);
    for (const Rows& rows : group_by(drawn, entrant_of)) {
      LineChart::Line& line = chart.lines.emplace_back(LineChart::Line{look_of(*rows.front()), {}});
      for (const Result* row : rows) {
        const auto pixels = static_cast<double>(row->key.size.pixels());
        const double rate = row->pixels_per_second() / 1e9;
        line.points.push_back({pixels, rate, error_of(*row, rate)});
        chart.ticks.push_back({pixels, size_label(row->key.size)});
      }
    }
    chart.legend = legend_of(shown_);
    if (!drawn.empty()) add(figures, "throughput " + name, chart);
  }
  return figures;
}

std::vector<Figure> Figures::roofline() const {
  std::vector<Figure> figures;
  for (const std::string& variant : variants_in(shown_)) {
    BarChart chart{"Roofline fraction, " + variant, "At 1, the least possible traffic moves as fast as a copy.",
                   "fraction of the device's copy bandwidth", 1};
    Rows drawn;
    for (const Rows& showcase : showcases_) {
      const Rows rows =
          rows_where(showcase, [&](const Result& row) { return row.variant == variant && row.roofline_fraction(); });
      if (!rows.empty()) chart.bars.push_back({rows.front()->key.label()});
      for (const Result* row : rows) {
        const double fraction = row->roofline_fraction().value_or(0);
        chart.bars.push_back({row->target.name(),
                              {{fraction, look_of(*row)}},
                              marked(fmt::format("{:.{}f}", fraction, fraction < 0.095 ? 3 : 2), *row),
                              error_of(*row, fraction)});
        if (row->is_above_roofline()) chart.subtitle = "1 is a copy's speed. Reads, and the cache, can beat a copy.";
        drawn.push_back(row);
      }
    }
    if (!drawn.empty()) add(figures, "roofline " + variant, chart);
  }
  return figures;
}

std::vector<Figure> Figures::stages() const {
  std::vector<Figure> figures;
  for (const Rows& showcase : showcases_) {
    BarChart chart{showcase.front()->key.label(), "Stages on the device, with their total time",
                   "percentage of the time", 100};
    const auto look_for = [&](const std::string& stage) {
      const std::string name = stage.starts_with("compute: ") ? stage.substr(9) : stage;
      const auto found = std::ranges::find(chart.legend, name, &LegendEntry::name);
      const std::size_t own = chart.legend.size();
      return found != chart.legend.end() ? found->look
                                         : chart.legend.emplace_back(LegendEntry{name, {own, own >= 8}}).look;
    };
    for (const Result* row : showcase) {
      std::vector<StageTime> stages(row->device_stages().begin(), row->device_stages().end());
      std::erase_if(stages, [](const StageTime& stage) { return stage.name == "upload" || stage.name == "download"; });
      double total = 0;
      for (const StageTime& stage : stages) total += stage.seconds;
      if (total == 0 || stages.size() < 2) continue;
      BarChart::Bar& bar =
          chart.bars.emplace_back(BarChart::Bar{entrant_name(*row), {}, with_micro_sign(format_seconds(total))});
      for (const auto& [name, seconds] : stages) bar.segments.push_back({100 * seconds / total, look_for(name)});
    }
    if (!chart.bars.empty()) add(figures, "stages " + showcase.front()->series().label(), chart);
  }
  return figures;
}

std::vector<Figure> Figures::scaling() const {
  std::vector<Figure> figures;
  const Rows threaded = rows_where(without_starved(all_), [](const Result& row) { return row.target.threads > 0; });
  for (const Rows& rows :
       group_by(threaded, [](const Result& row) { return std::tuple(row.place(), row.target.backend, row.variant); })) {
    const Result& any = *rows.front();
    LineChart chart{"Thread scaling and efficiency, " + any.variant,
                    fmt::format("{}{}, {}. Grey: ideal.", any.place().prefix(), any.target.backend, any.device),
                    "threads", "speed-up over the fewest threads"};
    for (const Rows& showcase : showcases_of(rows)) {
      for (const Rows& sweep : thread_sweeps(showcase)) {
        const Result& base = *sweep.front();
        LineChart::Line& line = chart.lines.emplace_back(LineChart::Line{{chart.lines.size()}, {}});

        for (const Result* row : sweep) {
          const auto threads = static_cast<double>(row->target.threads);
          line.points.push_back({threads, median(base.compute) / median(row->compute), error_of_speed_up(*row, base)});
          chart.ticks.push_back({threads, std::to_string(row->target.threads)});
          chart.ideal.push_back({threads, threads / base.target.threads});
        }
        const double efficiency = line.points.back().y / chart.ideal.back().y;
        chart.legend.push_back({fmt::format("{:.0f}%: {}", 100 * efficiency, base.key.label()), line.look});
      }
    }
    if (!chart.lines.empty()) add(figures, "scaling " + any.place().prefix() + any.variant, chart);
  }
  return figures;
}

std::vector<Figure> Figures::energy() const {
  std::vector<Figure> figures;
  for (const Rows& rows : showcases_of(rows_where(shown_, &Result::has_energy))) {
    const auto joules = [](const Result* row) { return row->energy.value_or(Energy{}).joules_per_image; };
    const bool is_small = joules(std::ranges::max(rows, {}, joules)) < 1;
    BarChart chart{rows.front()->key.label(), "Energy over a sustained run, with its mean power",
                   is_small ? "millijoules an image" : "joules an image"};
    for (const Result* row : rows) {
      const double amount = joules(row) * (is_small ? 1000 : 1);
      chart.bars.push_back(
          {entrant_name(*row),
           {{amount, look_of(*row)}},
           marked(fmt::format("{} ({:.0f} W)", three_digits(amount), row->energy.value_or(Energy{}).watts), *row)});
    }
    add(figures, "energy " + rows.front()->series().label(), chart);
  }
  return figures;
}

}  // namespace amasia
