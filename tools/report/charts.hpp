// Charts as SVG documents that stand alone, with their own title, units and legend. They know nothing of results.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "harness/timing/statistics.hpp"

namespace amasia {

/// How a series is drawn. Each number has its own colour and marker.
struct Look {
  std::size_t number = 0;
  bool is_faint = false;  ///< dashed, hollow or pale

  friend bool operator==(const Look&, const Look&) = default;
};

struct LegendEntry {
  std::string name;
  Look look;

  friend bool operator==(const LegendEntry&, const LegendEntry&) = default;
};
using Legend = std::vector<LegendEntry>;

/// Both axes are logarithmic, so all values must be above 0.
struct LineChart {
  struct Point {
    double x;
    double y;
    std::optional<Interval> error{};  ///< in y, at 95% confidence
  };
  struct Line {
    Look look;
    std::vector<Point> points;
  };
  struct Tick {
    double x;
    std::string label;
  };

  std::string title;
  std::string subtitle;
  std::string x_name;
  std::string y_name;
  std::vector<Tick> ticks{};  ///< round values if there are none
  std::vector<Line> lines{};
  Legend legend{};
  std::vector<Point> ideal{};  ///< a grey line to compare with
};

/// Horizontal bars from 0.
struct BarChart {
  struct Segment {
    double length;
    Look look;
  };
  /// One with no segments is a heading.
  struct Bar {
    std::string name;
    std::vector<Segment> segments{};
    std::string value{};              ///< written after its end
    std::optional<Interval> error{};  ///< of its length, at 95% confidence
  };

  std::string title;
  std::string subtitle;
  std::string axis_name;
  double least_extent = 0;  ///< the axis reaches at least this far, and marks the place
  std::vector<Bar> bars{};
  Legend legend{};
};

/// A line for each name, with markers along a logarithmic axis. It is as wide as two of the others.
struct DotChart {
  struct Dot {
    double value;
    Look look;
    std::optional<Interval> error{};
  };
  struct Line {
    std::string name;
    std::vector<Dot> dots{};
  };

  std::string title;
  std::string subtitle;
  std::string axis_name;
  std::vector<Line> lines{};
  Legend legend{};
};

std::string to_svg(const LineChart& chart);
std::string to_svg(const BarChart& chart);
std::string to_svg(const DotChart& chart);
/// For line charts that stand together without their own.
std::string to_svg(const Legend& legend);

}  // namespace amasia
