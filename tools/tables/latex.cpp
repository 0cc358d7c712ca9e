#include "tools/tables/latex.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "core/text/text.hpp"
#include "harness/records/record.hpp"

namespace amasia {
namespace {

/// Of one valid character of UTF-8.
unsigned code_point(std::string_view bytes) {
  unsigned code = static_cast<unsigned char>(bytes.front()) & (0x7FU >> bytes.size());
  for (const char byte : bytes.substr(1)) code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  return code;
}

std::string escape_ascii(char letter) {
  constexpr std::string_view kCommands = R"(\^~)";
  constexpr std::array kNames = {"backslash", "asciicircum", "asciitilde"};
  const auto is_in = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  if (is_in(kCommands)) return fmt::format(R"(\text{}{{}})", kNames.at(kCommands.find(letter)));
  if (is_in("{}$&#_%")) return {'\\', letter};
  // These would join their neighbours in ligatures, or be taken for an argument of the line's end before them.
  if (is_in("-`'<>[*")) return fmt::format("{{}}{}{{}}", letter);
  return {letter};
}

/// A long cell becomes a paragraph, so that it stays on the page.
std::string latex_cell(const std::string& text, std::size_t longest) {
  if (text.size() <= longest) return escape_latex(text);
  return fmt::format(R"(\parbox[t]{{{}em}}{{\raggedright {}\strut}})", longest / 2, escape_latex(text));
}

std::string latex_line(const Table::Row& row, std::size_t columns) {
  constexpr std::size_t kLongestCell = 50;
  std::vector<std::string> cells;
  for (const std::string& text : row)
    cells.push_back(latex_cell(text, row.size() < columns ? 2 * kLongestCell : kLongestCell));
  if (row.size() < columns) {
    cells.back() = fmt::format(R"(\multicolumn{{{}}}{{l}}{{{}{}}})", columns - row.size() + 1,
                               row.size() == 1 ? R"(\bfseries )" : "", cells.back());
  }
  return join(cells, " & ") + " \\\\\n";
}

}  // namespace

std::string escape_latex(std::string_view text) {
  const std::string letters = printable(as_utf8(text));
  std::string safe;
  for (std::string_view rest = letters; !rest.empty();) {
    const auto length =
        static_cast<std::size_t>(std::max(1, std::countl_one(static_cast<unsigned char>(rest.front()))));
    const std::string_view letter = rest.substr(0, length);
    safe += length == 1 ? escape_ascii(letter.front())
                        : fmt::format(R"(\AmasiaChar{{{:04X}}}{{{}}})", code_point(letter), letter);
    rest.remove_prefix(length);
  }
  return safe;
}

std::vector<std::string> to_latex(const Table& table) {
  constexpr std::size_t kMostRows = 32;
  const std::size_t columns = table.header.size();
  std::vector<std::string> floats;
  for (std::span rest(table.rows); !rest.empty();) {
    std::size_t count = std::min(kMostRows, rest.size());
    if (count < rest.size() && rest[count - 1].size() == 1) --count;  // a heading stays with its rows
    std::string text = fmt::format(R"(\begin{{table}}[!htbp]
\centering\small
\caption{{{}{}}}
\begin{{tabular}}{{{}}}
\toprule
{}\midrule
)",
                                   escape_latex(table.title), floats.empty() ? "" : " (continued)", table.alignment,
                                   latex_line(table.header, columns));
    for (const Table::Row& row : rest.first(count)) text += latex_line(row, columns);
    text += "\\bottomrule\n\\end{tabular}\n";
    for (const std::string& note : table.notes) text += fmt::format("\\par\\smallskip {}\n", escape_latex(note));
    floats.push_back(text + "\\end{table}\n");
    rest = rest.subspan(count);
  }
  return floats;
}

}  // namespace amasia
