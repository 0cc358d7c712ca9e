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

/// In Helvetica and its likes, at the size of most of a drawing's text.
double width_of(std::string_view text);
/// Breaks text into lines that fit `room`, at spaces where it can.
std::vector<std::string> lines_of(std::string_view text, double room);

/// An SVG document under construction. By default it is narrow enough for a phone, or for one column of a paper.
class Drawing {
 public:
  static constexpr double kColumn = 420;
  static constexpr double kMargin = 10;
  static constexpr double kLineHeight = 14;
  static constexpr std::string_view kGrid = "#e3e3e3";
  static constexpr std::string_view kAxis = "#777777";

  enum class Keys : std::uint8_t { lines, markers, boxes };

  Drawing(std::string title, const std::string& subtitle, double width = kColumn);

  /// Where the room below the titles begins.
  [[nodiscard]] double top() const { return top_; }
  [[nodiscard]] double right() const { return width_ - kMargin; }

  /// `attributes` are markup, and `words` are text.
  void text(Spot at, std::string_view words, std::string_view attributes = "");
  /// The same in as many lines as `room` needs, `scale` times the usual size. Returns their height.
  double paragraph(Spot at, std::string_view words, double room, std::string_view attributes = "", double scale = 1);
  void rule(Spot from, Spot to, std::string_view colour);
  void box(Spot corner, double width, double height, Look look);
  void line(const std::vector<Spot>& spots, Look look);
  void marker(Spot at, Look look);

  /// Upright or level, within the corners `least` and `most`. An end that lies beyond them gets an arrow in place of
  /// its cap.
  void error_bar(Spot from, Spot to, Spot least, Spot most);

  /// Adds the legend from `top` down, and closes the document.
  std::string finish(double top, const Legend& legend, Keys keys);

 private:
  std::string title_;
  double width_;
  double top_ = 0;
  std::string body_;
  bool has_error_bars_ = false;
  bool has_arrows_ = false;
};

}  // namespace amasia
