#include "tools/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/text.hpp"

namespace amasia {

std::string wrapped(const std::string& start, const std::string& text) {
  std::string rest = printable(text);
  constexpr std::size_t kNarrowest = 12;
  const std::size_t room = kTerminalColumns - std::min(start.size(), kTerminalColumns - kNarrowest);
  std::string lines = printable(start);
  while (rest.size() > room) {
    const std::size_t space = rest.rfind(' ', room);
    const bool at_space = space != std::string::npos && space > 0;
    std::size_t end = at_space ? space : room;
    while (end > 1 && continues_character(rest[end])) --end;
    lines += rest.substr(0, end) + "\n" + std::string(kTerminalColumns - room, ' ');
    rest.erase(0, at_space ? end + 1 : end);
  }
  lines += rest;
  lines.erase(lines.find_last_not_of(' ') + 1);
  return lines + "\n";
}

std::string to_terminal(const Table& table) {
  const std::size_t columns = table.header.size();
  std::vector<std::size_t> widths(columns);
  const auto widen = [&](const Table::Row& row) {
    const std::size_t cells = row.size() == columns ? columns : row.size() - 1;
    for (std::size_t i = 0; i < cells; ++i) widths[i] = std::max(widths[i], row[i].size());
  };
  widen(table.header);
  std::ranges::for_each(table.rows, widen);

  const auto line_of = [&](const Table::Row& row) {
    const auto cell = [&](std::size_t i) {
      return table.alignment[i] == 'r' ? fmt::format("{:>{}}", row[i], widths[i])
                                       : fmt::format("{:<{}}", row[i], widths[i]);
    };
    std::string start = row.size() == 1 ? "" : "  ";
    for (std::size_t i = 0; i + 1 < row.size(); ++i) start += cell(i) + "  ";
    return wrapped(start, row.size() == columns && table.alignment.back() == 'r' ? cell(columns - 1) : row.back());
  };
  std::string text = (table.title.empty() ? "" : wrapped("", table.title)) + line_of(table.header);
  for (const Table::Row& row : table.rows) text += line_of(row);
  for (const std::string& note : table.notes) text += wrapped("  ", note);
  return text;
}

}  // namespace amasia
