#include "tools/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "tools/report/drawing.hpp"

namespace amasia {
namespace {

constexpr std::string_view kCentred = R"(text-anchor="middle")";
constexpr std::string_view kFlushRight = R"(text-anchor="end")";
constexpr std::string_view kHalo = R"(stroke="#ffffff" stroke-width="3" paint-order="stroke")";

/// Maps the values that it has been shown to a stretch of the page, by their logarithms.
class LogScale {
 public:
  LogScale(double from, double to, double least_decades) : from_(from), to_(to), least_decades_(least_decades) {}

  void include(double value) {
    least_ = std::min(least_, std::log10(value));
    most_ = std::max(most_, std::log10(value));
  }

  double operator()(double value) const {
    return std::lerp(from_, to_, (std::log10(value) - low()) / (high() - low()));
  }

  [[nodiscard]] std::vector<double> round_values() const {
    std::vector<double> values;
    const int decades_apart = static_cast<int>((high() - low()) / 10) + 1;
    for (int decade = static_cast<int>(std::floor(low())); decade <= high(); decade += decades_apart) {
      for (const double digit : high() - low() < 3 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
        const double exponent = decade + std::log10(digit);
        if (exponent >= low() && exponent <= high()) values.push_back(digit * std::pow(10.0, decade));
      }
    }
    return values;
  }

 private:
  [[nodiscard]] double padding() const {
    return std::max((most_ - least_) / 20, (least_decades_ - (most_ - least_)) / 2);
  }
  [[nodiscard]] double low() const { return least_ - padding(); }
  [[nodiscard]] double high() const { return most_ + padding(); }

  double from_;
  double to_;
  double least_decades_;
  double least_ = std::numeric_limits<double>::max();
  double most_ = std::numeric_limits<double>::lowest();
};

/// 1, 2 or 5 times a power of ten, such that the steps that cover `extent` have room for their labels in `width`.
double round_step(double extent, double width) {
  const double steps = std::clamp(width / 40, 2.0, 6.0);
  const double power = std::pow(10.0, std::floor(std::log10(extent / steps)));
  for (const double digit : {1, 2, 5}) {
    if (steps * digit * power >= extent) return digit * power;
  }
  return 10 * power;
}

/// Without an exponent.
std::string axis_number(double value) {
  const int decimals = value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 12) : 0;
  std::string text = fmt::format("{:.{}f}", value, decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// Labels that would collide are left out.
void draw_ticks(Drawing& drawing, std::vector<LineChart::Tick> ticks, const LogScale& across, double bottom) {
  if (ticks.empty()) {
    for (const double value : across.round_values()) ticks.push_back({value, axis_number(value)});
  }
  std::ranges::sort(ticks, std::greater(), &LineChart::Tick::x);
  double room_ends = std::numeric_limits<double>::max();
  for (const auto& [value, label] : ticks) {
    const double centre = std::min(across(value), drawing.right() - width_of(label) / 2);
    if (centre + width_of(label) / 2 > room_ends) continue;
    room_ends = centre - width_of(label) / 2 - 4;
    drawing.rule({across(value), drawing.top()}, {across(value), bottom + 4}, Drawing::kGrid);
    drawing.text({centre, bottom + 17}, label, kCentred);
  }
}

double height_of(const std::string& name, double room) {
  return Drawing::kLineHeight * static_cast<double>(std::max<std::size_t>(lines_of(name, room).size(), 1));
}

double length_of(const BarChart::Bar& bar) {
  double length = 0;
  for (const BarChart::Segment& segment : bar.segments) length += segment.length;
  return length;
}

}  // namespace

std::string to_svg(const LineChart& chart) {
  Drawing drawing(chart.title, chart.subtitle);
  const Spot least{64, drawing.top()};
  const Spot most{drawing.right() - 10, drawing.top() + 220};
  LogScale across(least.x, most.x, chart.ticks.empty() ? 0.7 : 0.1);
  LogScale up(most.y, least.y, 0.7);  // room for two round values
  std::vector<LineChart::Point> all = chart.ideal;
  for (const LineChart::Line& line : chart.lines) all.insert(all.end(), line.points.begin(), line.points.end());
  for (const LineChart::Point& point : all) across.include(point.x), up.include(point.y);

  for (const double value : up.round_values()) {
    drawing.rule({least.x, up(value)}, {most.x, up(value)}, Drawing::kGrid);
    drawing.text({least.x - 5, up(value) + 4}, axis_number(value), kFlushRight);
  }
  draw_ticks(drawing, chart.ticks, across, most.y);
  drawing.rule(least, {least.x, most.y}, Drawing::kAxis);
  drawing.rule({least.x, most.y}, most, Drawing::kAxis);
  drawing.text({(least.x + most.x) / 2, most.y + 35}, chart.x_name, kCentred);
  drawing.text({-(least.y + most.y) / 2, 16}, chart.y_name, R"svg(text-anchor="middle" transform="rotate(-90)")svg");

  const auto spots_of = [&](const std::vector<LineChart::Point>& points) {
    std::vector<Spot> spots(points.size());
    std::ranges::transform(points, spots.begin(),
                           [&](const auto& point) { return Spot{across(point.x), up(point.y)}; });
    std::ranges::sort(spots, {}, &Spot::x);
    return spots;
  };
  const std::vector<Spot> ideal = spots_of(chart.ideal);
  for (std::size_t i = 1; i < ideal.size(); ++i) drawing.rule(ideal[i - 1], ideal[i], Drawing::kAxis);
  for (const LineChart::Line& line : chart.lines) {
    drawing.line(spots_of(line.points), line.look);
    for (const auto& [x, y, error] : line.points) {
      if (error) drawing.error_bar({across(x), up(error->low)}, {across(x), up(error->high)}, least, most);
    }
  }
  const bool has_lines = std::ranges::any_of(chart.lines, [](const auto& line) { return line.points.size() > 1; });
  return drawing.finish(most.y + 44, chart.legend, has_lines ? Drawing::Keys::lines : Drawing::Keys::markers);
}

std::string to_svg(const BarChart& chart) {
  constexpr double kBold = 1.08;
  Drawing drawing(chart.title, chart.subtitle);
  double names_width = 0;
  double values_width = 0;
  double extent = chart.least_extent;
  for (const BarChart::Bar& bar : chart.bars) {
    if (!bar.segments.empty()) names_width = std::clamp(width_of(bar.name), names_width, 180.0);
    values_width = std::max(values_width, width_of(bar.value));
    // Two launches can give an interval that would dwarf every bar.
    extent = std::max({extent, length_of(bar), std::min(bar.error.value_or(Interval{}).high, 1.5 * length_of(bar))});
  }
  if (extent < 1e-12) extent = 1;
  const double whole_width = drawing.right() - Drawing::kMargin;
  const auto room_for = [&](const BarChart::Bar& bar) {
    return bar.segments.empty() ? kBold * height_of(bar.name, whole_width / kBold) + 6
                                : height_of(bar.name, names_width) + 3;
  };
  double bottom = drawing.top() + 3;
  for (const BarChart::Bar& bar : chart.bars) bottom += room_for(bar);
  const double left = Drawing::kMargin + names_width + 5;
  const double right = drawing.right() - values_width - 4;
  const auto across = [&](double value) { return std::lerp(left, right, value / extent); };

  const double step = round_step(extent, right - left);
  for (int i = 0; i * step <= extent * 1.001; ++i) {
    drawing.rule({across(i * step), drawing.top()}, {across(i * step), bottom + 4}, Drawing::kGrid);
    drawing.text({across(i * step), bottom + 17}, axis_number(i * step), kCentred);
  }
  if (chart.least_extent > 0)
    drawing.rule({across(chart.least_extent), drawing.top()}, {across(chart.least_extent), bottom}, Drawing::kAxis);
  drawing.rule({left, bottom}, {right, bottom}, Drawing::kAxis);
  drawing.text({std::min((left + right) / 2, drawing.right() - width_of(chart.axis_name) / 2), bottom + 35},
               chart.axis_name, kCentred);

  double top = drawing.top();
  for (const BarChart::Bar& bar : chart.bars) {
    if (bar.segments.empty()) {
      drawing.paragraph({Drawing::kMargin, top + 16}, bar.name, whole_width,
                        fmt::format(R"(font-weight="bold" {})", kHalo), kBold);
    } else {
      drawing.paragraph({left - 5, top + 12}, bar.name, names_width, kFlushRight);
    }
    double end = 0;
    for (const auto& [length, look] : bar.segments) {
      drawing.box({across(end), top + 2}, across(length) - left, Drawing::kLineHeight - 1, look);
      end += length;
    }
    if (const std::optional<Interval> error = bar.error) {
      end = std::clamp(error->high, end, extent);
      drawing.error_bar({across(error->low), top + 8.5}, {across(error->high), top + 8.5}, {left, top},
                        {right, bottom});
    }
    drawing.text({across(end) + 4, top + 12}, bar.value, fmt::format(R"(font-size="11" {})", kHalo));
    top += room_for(bar);
  }
  return drawing.finish(bottom + 44, chart.legend, Drawing::Keys::boxes);
}

std::string to_svg(const DotChart& chart) {
  Drawing drawing(chart.title, chart.subtitle, 2 * Drawing::kColumn);
  double names_width = 0;
  for (const DotChart::Line& line : chart.lines) names_width = std::clamp(width_of(line.name), names_width, 300.0);
  // Lanes keep markers of one value from hiding each other.
  const auto lanes_of = [](const DotChart::Line& line) {
    std::map<std::size_t, double> lanes;
    for (const DotChart::Dot& dot : line.dots) lanes.emplace(dot.look.number, static_cast<double>(lanes.size()));
    return lanes;
  };
  constexpr double kLane = 4;
  const auto room_for = [&](const DotChart::Line& line) {
    return std::max(height_of(line.name, names_width) + 6, kLane * static_cast<double>(lanes_of(line).size()) + 10);
  };
  const Spot least{Drawing::kMargin + names_width + 8, drawing.top()};
  Spot most{drawing.right() - 10, least.y};
  LogScale across(least.x, most.x, 0.7);
  for (const DotChart::Line& line : chart.lines) {
    most.y += room_for(line);
    for (const DotChart::Dot& dot : line.dots) across.include(dot.value);
  }
  draw_ticks(drawing, {}, across, most.y);
  drawing.text({(least.x + most.x) / 2, most.y + 35}, chart.axis_name, kCentred);

  double top = least.y;
  for (const DotChart::Line& line : chart.lines) {
    const double middle = top + room_for(line) / 2;
    drawing.rule({Drawing::kMargin, top}, {most.x, top}, Drawing::kGrid);
    drawing.paragraph({Drawing::kMargin, middle - height_of(line.name, names_width) / 2 + 11}, line.name, names_width);
    const auto lanes = lanes_of(line);
    for (const auto& [value, look, error] : line.dots) {
      const double y = middle + kLane * (lanes.at(look.number) - static_cast<double>(lanes.size() - 1) / 2);
      if (error) drawing.error_bar({across(error->low), y}, {across(error->high), y}, least, most);
      drawing.marker({across(value), y}, look);
    }
    top += room_for(line);
  }
  drawing.rule({Drawing::kMargin, most.y}, most, Drawing::kAxis);
  return drawing.finish(most.y + 44, chart.legend, Drawing::Keys::markers);
}

std::string to_svg(const Legend& legend) {
  return Drawing("", "", 2 * Drawing::kColumn).finish(0, legend, Drawing::Keys::lines);
}

}  // namespace amasia
