#include "tools/tables/markup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/text.hpp"
#include "harness/records/record.hpp"

namespace amasia {

std::string escape_xml(std::string_view text) {
  std::string safe;
  for (const char letter : printable(as_utf8(text))) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return safe;
}

std::string escape_markdown(std::string_view text) {
  std::string safe;
  for (const char letter : printable(as_utf8(text))) {
    // Bare addresses would become links.
    const bool starts_link = (letter == '/' && safe.ends_with(':')) || (letter == '.' && safe.ends_with("www"));
    if (starts_link || std::string_view("\\`*_[]|~#$@").find(letter) != std::string_view::npos) safe += '\\';
    // Not every dialect honours a backslash before these.
    safe += letter == '<' || letter == '>' || letter == '&' ? escape_xml({&letter, 1}) : std::string(1, letter);
  }
  return safe;
}

std::string to_html(const Table& table) {
  const std::size_t columns = table.header.size();
  const auto line_of = [&](const Table::Row& row, std::string_view tag) {
    if (row.size() == 1 && columns > 1) {
      return fmt::format("<tr class=\"group\"><th colspan=\"{}\">{}</th></tr>\n", columns, escape_xml(row[0]));
    }
    std::string line = "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      std::string attribute = table.alignment[i] == 'r' ? " class=\"number\"" : "";
      if (i + 1 == row.size() && row.size() < columns) attribute = fmt::format(" colspan=\"{}\"", columns - i);
      line += fmt::format("<{0}{1}>{2}</{0}>", tag, attribute, escape_xml(row[i]));
    }
    return line + "</tr>\n";
  };
  std::string html = "<table>\n<thead>" + line_of(table.header, "th") + "</thead>\n<tbody>\n";
  for (const Table::Row& row : table.rows) html += line_of(row, "td");
  html += "</tbody>\n</table>\n";
  for (const std::string& note : table.notes) html += fmt::format("<p>{}</p>\n", escape_xml(note));
  return html;
}

std::string to_markdown(const Table& table) {
  const std::size_t columns = table.header.size();
  const auto line_of = [&](const Table::Row& row) {
    std::vector<std::string> cells(columns);
    std::ranges::transform(row, cells.begin(), escape_markdown);
    if (row.size() == 1 && columns > 1) cells[0] = fmt::format("**{}**", cells[0]);
    return fmt::format("| {} |\n", join(cells, " | "));
  };
  std::string text = line_of(table.header) + "|";
  for (const char side : table.alignment) text += side == 'r' ? " ---: |" : " --- |";
  text += '\n';
  for (const Table::Row& row : table.rows) text += line_of(row);
  for (const std::string& note : table.notes) text += fmt::format("\n{}\n", escape_markdown(note));
  return text;
}

}  // namespace amasia
