#include "tools/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tools/report/drawing.hpp"

namespace amasia {
namespace {

constexpr std::string_view kCentred = R"(text-anchor="middle")";
constexpr std::string_view kFlushRight = R"(text-anchor="end")";
constexpr std::string_view kOverGridLines = R"(font-size="11" stroke="#ffffff" stroke-width="3" paint-order="stroke")";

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

/// 1, 2 or 5 times a power of ten, such that at most six steps cover `extent`.
double round_step(double extent) {
  const double power = std::pow(10.0, std::floor(std::log10(extent / 6)));
  for (const double digit : {1, 2, 5}) {
    if (6 * digit * power >= extent) return digit * power;
  }
  return 10 * power;
}

double width_of(const std::string& text) { return Drawing::kLetterWidth * static_cast<double>(text.size()); }

double length_of(const BarChart::Bar& bar) {
  double length = 0;
  for (const BarChart::Segment& segment : bar.segments) length += segment.length;
  return length;
}

}  // namespace

std::string to_svg(const LineChart& chart) {
  constexpr double kLeft = 60;
  constexpr double kRight = Drawing::kWidth - 20;
  constexpr double kBottom = Drawing::kTop + 220;
  LogScale across(kLeft, kRight, 0.1);
  LogScale up(kBottom, Drawing::kTop, 0.7);  // room for two round values
  for (const LineChart::Line& line : chart.lines) {
    for (const LineChart::Point& point : line.points) {
      across.include(point.x);
      up.include(point.y);
    }
  }
  for (const LineChart::Point& point : chart.ideal) up.include(point.y);

  Drawing drawing(chart.title, chart.subtitle);
  for (const double value : up.round_values()) {
    drawing.rule({kLeft, up(value)}, {kRight, up(value)}, Drawing::kGrid);
    drawing.text({kLeft - 5, up(value) + 4}, fmt::format("{:g}", value), kFlushRight);
  }
  std::vector<LineChart::Tick> ticks = chart.ticks;
  std::ranges::sort(ticks, std::greater(), &LineChart::Tick::x);
  double room_ends = std::numeric_limits<double>::max();
  for (const auto& [value, label] : ticks) {
    const double centre = std::min(across(value), Drawing::kWidth - width_of(label) / 2);
    if (centre + width_of(label) / 2 > room_ends) continue;
    room_ends = centre - width_of(label) / 2 - 2;
    drawing.rule({across(value), Drawing::kTop}, {across(value), kBottom + 4}, Drawing::kGrid);
    drawing.text({centre, kBottom + 17}, label, kCentred);
  }
  drawing.rule({kLeft, Drawing::kTop}, {kLeft, kBottom}, Drawing::kAxis);
  drawing.rule({kLeft, kBottom}, {kRight, kBottom}, Drawing::kAxis);
  drawing.text({(kLeft + kRight) / 2, kBottom + 35}, chart.x_name, kCentred);
  drawing.text({-(Drawing::kTop + kBottom) / 2, 18}, chart.y_name,
               R"svg(text-anchor="middle" transform="rotate(-90)")svg");

  const auto spots_of = [&](const std::vector<LineChart::Point>& points) {
    std::vector<Spot> spots(points.size());
    std::ranges::transform(points, spots.begin(),
                           [&](const auto& point) { return Spot{across(point.x), up(point.y)}; });
    std::ranges::sort(spots, {}, &Spot::x);
    return spots;
  };
  if (const std::vector<Spot> ideal = spots_of(chart.ideal); !ideal.empty()) {
    drawing.rule(ideal.front(), ideal.back(), Drawing::kAxis);
  }
  for (const LineChart::Line& line : chart.lines) {
    drawing.line(spots_of(line.points), line.look);
    const auto inside = [&](double value) { return std::clamp(up(value), Drawing::kTop, kBottom); };
    for (const auto& [x, y, error] : line.points) {
      if (error) drawing.error_bar({across(x), inside(error->low)}, {across(x), inside(error->high)});
    }
  }
  return drawing.finish(kBottom + 42, chart.legend, true);
}

std::string to_svg(const BarChart& chart) {
  constexpr double kRowHeight = 16;
  constexpr double kHeadingGap = 5;
  double names_width = 0;
  double values_width = 0;
  double extent = chart.least_extent;
  double bottom = Drawing::kTop + 3;
  for (const BarChart::Bar& bar : chart.bars) {
    if (!bar.segments.empty()) names_width = std::clamp(width_of(bar.name), names_width, 160.0);
    values_width = std::max(values_width, width_of(bar.value));
    // Two launches can give an interval that would dwarf every bar.
    extent = std::max({extent, length_of(bar), std::min(bar.error.value_or(Interval{}).high, 1.5 * length_of(bar))});
    bottom += kRowHeight + (bar.segments.empty() ? kHeadingGap : 0);
  }
  if (extent < 1e-12) extent = 1;
  const double left = Drawing::kMargin + names_width + 4;
  const double right = Drawing::kWidth - Drawing::kMargin - std::min(values_width, 100.0) - 4;
  const auto across = [&](double value) { return std::lerp(left, right, value / extent); };

  Drawing drawing(chart.title, chart.subtitle);
  const double step = round_step(extent);
  for (int i = 0; i * step <= extent * 1.001; ++i) {
    drawing.rule({across(i * step), Drawing::kTop}, {across(i * step), bottom + 4}, Drawing::kGrid);
    drawing.text({across(i * step), bottom + 17}, fmt::format("{:g}", i * step), kCentred);
  }
  if (chart.least_extent > 0) {
    drawing.rule({across(chart.least_extent), Drawing::kTop}, {across(chart.least_extent), bottom}, Drawing::kAxis);
  }
  drawing.rule({left, bottom}, {right, bottom}, Drawing::kAxis);
  drawing.text({(left + right) / 2, bottom + 35}, chart.axis_name, kCentred);

  double top = Drawing::kTop;
  for (const BarChart::Bar& bar : chart.bars) {
    if (bar.segments.empty()) {
      top += kHeadingGap;
      drawing.text({Drawing::kMargin, top + 11}, bar.name, R"(font-weight="bold")");
    } else {
      drawing.text({left - 5, top + 12}, bar.name, kFlushRight, names_width);
    }
    double end = 0;
    for (const auto& [length, look] : bar.segments) {
      drawing.box({across(end), top + 2}, across(length) - left, kRowHeight - 3, look);
      end += length;
    }
    if (const std::optional<Interval> error = bar.error) {
      const auto [low, high] = *error;
      end = std::clamp(high, end, extent);
      drawing.error_bar({across(low), top + 8.5}, {across(std::min(high, extent)), top + 8.5});
    }
    drawing.text({across(end) + 4, top + 12}, bar.value, kOverGridLines);
    top += kRowHeight;
  }
  return drawing.finish(bottom + 42, chart.legend, false);
}

}  // namespace amasia
