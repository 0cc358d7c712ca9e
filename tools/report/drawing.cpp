#include "tools/report/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "tools/tables/markup.hpp"

namespace amasia {
namespace {

/// Okabe and Ito's palette for colour-blind readers, with grey in place of a yellow that is too pale for lines.
std::string_view colour_of(Look look) {
  constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                   "#e69f00", "#56b4e9", "#000000", "#999999"};
  return kColours.at(look.number % kColours.size());
}

/// Counts characters, so that it never cuts one of UTF-8's in half.
std::string shortened(std::string_view words, double room) {
  double width = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!continues_character(words[i])) width += Drawing::kLetterWidth;
    if (width > room + 1) return std::string(words.substr(0, i)) + "…";
  }
  return std::string(words);
}

}  // namespace

Drawing::Drawing(std::string title, const std::string& subtitle) : title_(std::move(title)) {
  text({kMargin, 21}, title_, R"(font-size="14" font-weight="bold")", kWidth * 0.85);
  text({kMargin, 38}, subtitle, R"(fill="#555555")", kWidth * 1.1);
}

void Drawing::text(Spot at, std::string_view words, std::string_view attributes, double room) {
  body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at.x, at.y, attributes,
                       escape_xml(shortened(words, room)));
}

void Drawing::rule(Spot from, Spot to, std::string_view colour) {
  body_ +=
      fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", from.x, from.y, to.x, to.y, colour);
}

void Drawing::box(Spot corner, double width, double height, Look look) {
  body_ += fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"{}/>\n", corner.x,
                       corner.y, width, height, colour_of(look), look.is_faint ? R"( fill-opacity="0.45")" : "");
}

void Drawing::marker(Spot at, Look look) {
  // Five shapes against eight colours give forty looks, which also differ in a grey print.
  constexpr std::array kShapes = {"m-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0", "m-3-3h6v6h-6z",
                                  "m0-4l3.8 7h-7.6z", "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z", "m0 4l3.8-7h-7.6z"};
  body_ += fmt::format("<path d=\"M{:.1f} {:.1f}{}\" stroke=\"{}\" fill=\"{}\"/>\n", at.x, at.y,
                       kShapes.at(look.number % kShapes.size()), colour_of(look),
                       look.is_faint ? "#ffffff" : colour_of(look));
}

void Drawing::line(const std::vector<Spot>& spots, Look look) {
  std::string points;
  for (const Spot& spot : spots) points += fmt::format("{:.1f},{:.1f} ", spot.x, spot.y);
  body_ += fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" {}/>\n", points, colour_of(look),
                       look.is_faint ? R"(stroke-dasharray="4 3")" : R"(stroke-width="2")");
  for (const Spot& spot : spots) marker(spot, look);
}

void Drawing::error_bar(Spot from, Spot to) {
  const char* cap = from.x == to.x ? "m-3 0h6m-3 0" : "m0-3v6m0-3";
  body_ +=
      fmt::format("<path class=\"error\" d=\"M{:.1f} {:.1f}{}L{:.1f} {:.1f}{}\" stroke=\"#1a1a1a\" fill=\"none\"/>\n",
                  from.x, from.y, cap, to.x, to.y, cap);
  has_error_bars_ = true;
}

std::string Drawing::finish(double top, const std::vector<LegendEntry>& legend, bool keys_are_lines) {
  constexpr double kLineHeight = 17;
  const double key_width = keys_are_lines ? 34 : 16;
  double column = 0;
  for (const LegendEntry& entry : legend) {
    column = std::max(column, key_width + kLetterWidth * static_cast<double>(entry.name.size()) + 4);
  }
  Spot at{kMargin, top + (legend.empty() ? 0 : kLineHeight)};
  for (const auto& [name, look] : legend) {
    if (at.x > kMargin && at.x + column > kWidth) at = {kMargin, at.y + kLineHeight};
    if (keys_are_lines) {
      line({{at.x + 4, at.y - 4}, {at.x + 25, at.y - 4}}, look);
    } else {
      box({at.x, at.y - 10}, 11, 11, look);
    }
    text({at.x + key_width, at.y}, name, "", kWidth - kMargin - key_width);
    at.x += column;
  }
  if (has_error_bars_) {
    at = {kMargin, at.y + kLineHeight};
    text(at, "Error bars: 95% intervals, from the launches.", R"(fill="#555555")");
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" role="img" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1a1a1a">)"
      "\n<title>{2}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{3}</svg>\n",
      kWidth, at.y + kMargin, escape_xml(title_), body_);
}

}  // namespace amasia
