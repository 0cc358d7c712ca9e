#include "tools/report/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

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

double width_of_letter(char letter) {
  const auto is_in = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  if (continues_character(letter)) return 0;
  if (is_in(" !'(),-./:;I[]fijlrt|")) return 3.9;
  if (is_in("%@MWmw") || static_cast<unsigned char>(letter) > 127) return 11;
  return letter >= 'A' && letter <= 'Z' ? 8.8 : 6.8;
}

}  // namespace

double width_of(std::string_view text) {
  double width = 0;
  for (const char letter : text) width += width_of_letter(letter);
  return width;
}

std::vector<std::string> lines_of(std::string_view text, double room) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t end = 0;
    for (double width = 0; end < text.size(); ++end) {
      width += width_of_letter(text[end]);
      if (width > room + 0.1 && end > 0 && !continues_character(text[end])) break;
    }
    const std::size_t space = end < text.size() ? text.rfind(' ', end) : std::string_view::npos;
    const bool at_space = space != std::string_view::npos && space > 0;
    lines.emplace_back(text.substr(0, at_space ? space : end));
    text.remove_prefix(at_space ? space + 1 : end);
  }
  return lines;
}

Drawing::Drawing(std::string title, const std::string& subtitle, double width)
    : title_(std::move(title)), width_(width) {
  top_ += paragraph({kMargin, 21}, title_, width - 2 * kMargin, R"(font-size="14" font-weight="bold")", 1.25);
  top_ += paragraph({kMargin, top_ + 20}, subtitle, width - 2 * kMargin, R"(fill="#555555")") + 20;
}

void Drawing::text(Spot at, std::string_view words, std::string_view attributes) {
  body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at.x, at.y, attributes, escape_xml(words));
}

double Drawing::paragraph(Spot at, std::string_view words, double room, std::string_view attributes, double scale) {
  double height = 0;
  for (const std::string& line : lines_of(words, room / scale)) {
    text({at.x, at.y + height}, line, attributes);
    height += scale * kLineHeight;
  }
  return height;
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

void Drawing::error_bar(Spot from, Spot to, Spot least, Spot most) {
  const bool is_upright = from.x == to.x;
  std::string path;
  for (const Spot end : {from, to}) {
    const Spot at{std::clamp(end.x, least.x, most.x), std::clamp(end.y, least.y, most.y)};
    const double beyond = end.x - at.x + end.y - at.y;
    const double back = std::abs(beyond) < 0.5 ? 0 : std::copysign(4, -beyond);
    has_arrows_ |= back != 0;
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? "M" : "L", at.x, at.y);
    for (const double side : {-3, 3}) {
      const Spot wing = is_upright ? Spot{side, back} : Spot{back, side};
      path += fmt::format("l{} {}m{} {}", wing.x, wing.y, -wing.x, -wing.y);
    }
  }
  body_ += fmt::format("<path class=\"error\" d=\"{}\" stroke=\"#1a1a1a\" fill=\"none\"/>\n", path);
  has_error_bars_ = true;
}

std::string Drawing::finish(double top, const Legend& legend, Keys keys) {
  const double key_width = keys == Keys::lines ? 34 : 16;
  double column = 0;
  for (const LegendEntry& entry : legend) column = std::max(column, key_width + width_of(entry.name) + 14);
  Spot at{kMargin, top + kLineHeight};
  for (const auto& [name, look] : legend) {
    if (at.x > kMargin && at.x + column > width_) at = {kMargin, top + kLineHeight};
    if (keys == Keys::lines) line({{at.x + 4, at.y - 4}, {at.x + 25, at.y - 4}}, look);
    if (keys == Keys::markers) marker({at.x + 5, at.y - 4}, look);
    if (keys == Keys::boxes) box({at.x, at.y - 10}, 11, 11, look);
    top = at.y - kLineHeight + 3 + paragraph({at.x + key_width, at.y}, name, right() - at.x - key_width);
    at.x += column;
  }
  if (has_error_bars_) {
    top += paragraph({kMargin, top + kLineHeight},
                     std::string("Error bars: 95% intervals, from the launches.") +
                         (has_arrows_ ? " An arrow means that one goes on." : ""),
                     right() - kMargin, R"(fill="#555555")");
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" role="img" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1a1a1a">)"
      "\n<title>{2}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{3}</svg>\n",
      width_, top + kMargin, escape_xml(title_), body_);
}

}  // namespace amasia
