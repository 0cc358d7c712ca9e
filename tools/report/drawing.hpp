#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/report/charts.hpp"

namespace amasia {

struct Spot {
  double x;
  double y;
};

/// An SVG document under construction. It is narrow enough to read on a phone, or in one column of a paper.
class Drawing {
 public:
  static constexpr double kWidth = 420;
  static constexpr double kMargin = 10;
  static constexpr double kLetterWidth = 6.6;  ///< a generous mean, since a viewer chooses the font
  static constexpr double kTop = 52;           ///< where the room below the titles begins
  static constexpr std::string_view kGrid = "#e3e3e3";
  static constexpr std::string_view kAxis = "#777777";

  Drawing(std::string title, const std::string& subtitle);

  /// `attributes` are markup, and `words` are text. They are cut short to fit `room`.
  void text(Spot at, std::string_view words, std::string_view attributes = "", double room = kWidth - 2 * kMargin);
  void rule(Spot from, Spot to, std::string_view colour);
  void box(Spot corner, double width, double height, Look look);
  void line(const std::vector<Spot>& spots, Look look);

  /// Upright or level, with a cap at each end. The legend then explains them.
  void error_bar(Spot from, Spot to);

  /// Adds the legend from `top` down, and closes the document. Its keys are lines, or else boxes.
  std::string finish(double top, const std::vector<LegendEntry>& legend, bool keys_are_lines);

 private:
  void marker(Spot at, Look look);

  std::string title_;
  std::string body_;
  bool has_error_bars_ = false;
};

}  // namespace amasia
