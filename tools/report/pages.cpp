// A Report as HTML, Markdown and LaTeX.

#include <fmt/format.h>

#include <algorithm>

#include "core/text/text.hpp"
#include "harness/records/base64.hpp"
#include "tools/report/report.hpp"
#include "tools/tables/latex.hpp"
#include "tools/tables/markup.hpp"

namespace amasia {
namespace {

std::string figure_html(const Figure& figure, bool shares_legend) {
  return fmt::format(R"(<figure{}>
{}<figcaption><a download="{}.svg" href="data:image/svg+xml;base64,{}">Save as SVG</a></figcaption>
</figure>
)",
                     figure.is_wide ? R"( class="wide")" : "", shares_legend ? figure.without_legend : figure.svg,
                     figure.name, base64(figure.svg));
}

/// A legend that several have stands once, before the first of them.
std::string figures_html(const std::vector<Figure>& figures) {
  std::string html;
  for (const Figure& figure : figures) {
    const bool shares = !figure.legend.empty() && std::ranges::count(figures, figure.legend, &Figure::legend) > 1;
    if (shares && &*std::ranges::find(figures, figure.legend, &Figure::legend) == &figure)
      html += fmt::format("<figure class=\"wide\">\n{}</figure>\n", to_svg(figure.legend));
    html += figure_html(figure, shares);
  }
  return html;
}

std::string table_html(const Table& table) {
  constexpr std::size_t kLongestOpen = 40;
  return fmt::format(
      "<details class=\"table\"{}>\n<summary>{}</summary>\n<div class=\"scroll\">{}</div>\n"
      "<details class=\"source\"><summary>As Markdown</summary><pre>{}</pre></details>\n</details>\n",
      table.rows.size() <= kLongestOpen ? " open" : "", escape_xml(table.title), to_html(table), [&] {
        std::string lines;
        for (const std::string& line : split(to_markdown(table), '\n')) lines += escape_xml(line) + "\n";
        return lines;
      }());
}

std::string thumbnails_html(const Thumbnails& pictures) {
  return fmt::format(
      "<figure class=\"pair\"><img alt=\"input\" src=\"data:image/png;base64,{}\">"
      "<img alt=\"output\" src=\"data:image/png;base64,{}\"><figcaption>{}</figcaption></figure>\n",
      escape_xml(pictures.input), escape_xml(pictures.output), escape_xml(pictures.key.label()));
}

std::string section_html(const Report::Section& section, std::size_t number) {
  std::string html = fmt::format("<section id=\"part{}\">\n<h2>{}</h2>\n", number, escape_xml(section.title));
  if (!section.introduction.empty()) html += fmt::format("<p>{}</p>\n", escape_xml(section.introduction));
  std::string pictures = figures_html(section.figures);
  for (const Thumbnails& pair : section.thumbnails) pictures += thumbnails_html(pair);
  if (!pictures.empty()) html += fmt::format("<div class=\"figures\">\n{}</div>\n", pictures);
  for (const Table& table : section.tables) html += table_html(table);
  return html + "</section>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  std::string cautions;
  for (const std::string& caution : report.cautions) cautions.append(" ").append(escape_xml(caution));
  std::string links;
  std::string sections;
  for (std::size_t i = 0; i < report.sections.size(); ++i) {
    links += fmt::format("<a href=\"#part{}\">{}</a>\n", i + 1, escape_xml(report.sections[i].title));
    sections += section_html(report.sections[i], i + 1);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Amasia: {0}</title>
<style>
{1}</style>
</head>
<body>
<header>
<h1>Amasia benchmark report</h1>
<p>{0}</p>
<p class="verdict {2}"><strong>{3}</strong>{4}</p>
<nav>
{5}</nav>
</header>
<main>
{6}</main>
</body>
</html>
)",
                     escape_xml(report.subject), report_styles().front().text, report.is_sound ? "sound" : "unsound",
                     escape_xml(report.verdict), cautions, links, sections);
}

std::string to_markdown(const Report& report) {
  std::string text = fmt::format("# Amasia benchmark report\n\nDevices: {}\n\n**{}**\n",
                                 escape_markdown(report.subject), escape_markdown(report.verdict));
  for (const std::string& caution : report.cautions) text += escape_markdown(caution) + "\n";
  for (const Report::Section& section : report.sections) {
    if (section.tables.empty()) continue;
    text += fmt::format("\n## {}\n", section.title);
    if (!section.introduction.empty()) text += fmt::format("\n{}\n", section.introduction);
    for (const Table& table : section.tables) {
      text += fmt::format("\n### {}\n\n{}", escape_markdown(table.title), to_markdown(table));
    }
  }
  return text;
}

std::string to_latex(const Report& report) {
  std::string text =
      R"(% Amasia's tables. Compile this file by itself, or \input it in a paper that loads booktabs and the T1 fonts.
\ifx\documentclass\usepackage % as they are after \begin{document}
  \def\AmasiaEnd{}
\else
  \documentclass{article}
  \usepackage[T1]{fontenc}
  \usepackage{booktabs}
  \def\AmasiaEnd{\end{document}}
  \begin{document}
\fi
)";
  text += fmt::format("{}\n{}. {}\n", kLatexDefinitions, escape_latex(report.subject), escape_latex(report.verdict));
  for (const std::string& caution : report.cautions) text += escape_latex(caution) + "\n";

  constexpr int kMostWaitingFloats = 16;
  int floats = 0;
  for (const Report::Section& section : report.sections) {
    for (const Table& table : section.tables) {
      for (const std::string& part : to_latex(table)) {
        text += fmt::format("\n{}{}", part, ++floats % kMostWaitingFloats == 0 ? "\\clearpage\n" : "");
      }
    }
  }
  return text + "\n\\AmasiaEnd\n";
}

}  // namespace amasia
