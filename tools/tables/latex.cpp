#include "tools/tables/latex.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <functional>
#include <numeric>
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

// An article's page in \footnotesize, in characters and lines. A column's padding takes two characters.
constexpr std::size_t kPageColumns = 76;
constexpr std::size_t kPageLines = 46;
constexpr std::size_t kPadding = 2;

std::size_t length_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, std::not_fn(continues_character)));
}

/// Text may wrap, down to `room`. A column of numbers is as wide as they are, and only its heading wraps.
std::vector<std::size_t> widths_of(const Table& table, std::size_t room) {
  std::vector<std::size_t> widths(table.header.size());
  for (std::size_t i = 0; i < widths.size(); ++i) {
    for (const std::string& word : split(table.header[i], ' '))
      widths[i] = std::max(widths[i], std::min(length_of(word), room));
    for (const Table::Row& row : table.rows) {
      if (i + 1 < row.size() || row.size() == widths.size())
        widths[i] =
            std::max(widths[i], std::min(length_of(row[i]), table.alignment[i] == 'l' ? room : kPageColumns / 3));
    }
  }
  return widths;
}

std::size_t total_of(std::span<const std::size_t> widths) {
  return std::accumulate(widths.begin(), widths.end(), kPadding * widths.size());
}

/// The columns from `first` to `end`, after the leading `kept`.
Table columns_of(const Table& table, std::size_t kept, std::size_t first, std::size_t end) {
  const auto cut = [&](auto cells) {
    const auto at = [&](std::size_t i) {
      return cells.begin() + static_cast<std::ptrdiff_t>(std::min(i, cells.size()));
    };
    cells.erase(at(end), cells.end());
    cells.erase(at(kept), at(first));
    return cells;
  };
  Table part{cut(table.header), cut(table.alignment), {}, table.title, table.notes};
  for (const Table::Row& row : table.rows) {
    part.rows.push_back(cut(row));
    // A remark stays whole.
    if (row.size() < table.header.size() && row.size() > kept)
      part.rows.back().resize(kept), part.rows.back().push_back(row.back());
  }
  return part;
}

/// On a terminal, the long names of cases come last. Here each part of a table must have them.
Table with_case_first(Table table) {
  if (table.header.back() != "case") return table;
  const auto turn = [](auto& cells) { std::rotate(cells.rbegin(), cells.rbegin() + 1, cells.rend()); };
  turn(table.header), turn(table.alignment);
  for (Table::Row& row : table.rows) {
    if (row.size() == table.header.size()) turn(row);
  }
  return table;
}

/// Parts that each fit a page's width, with their columns' widths.
std::vector<std::pair<Table, std::vector<std::size_t>>> parts_across(const Table& table) {
  constexpr std::size_t kNarrowestText = 18;
  std::size_t room = kPageColumns;
  while (room > kNarrowestText && total_of(widths_of(table, room)) > kPageColumns) --room;
  const std::vector<std::size_t> widths = widths_of(table, room);
  const std::size_t kept = table.header.size() > 2 && table.header[1] == "variant" ? 2 : 1;
  if (total_of(widths) <= kPageColumns || widths.size() <= kept + 1) return {{table, widths}};
  std::size_t end = kept + 1;
  while (total_of(std::span(widths).first(end + 1)) <= kPageColumns) ++end;
  auto parts = parts_across(columns_of(table, kept, kept, end));
  std::ranges::move(parts_across(columns_of(table, kept, end, widths.size())), std::back_inserter(parts));
  return parts;
}

/// A long cell becomes a paragraph, whose long words may break anywhere.
std::string latex_cell(const std::string& text, std::size_t width, char side, const char* anchor) {
  if (length_of(text) <= width) return escape_latex(text);
  std::vector<std::string> words = split(text, ' ');
  for (std::string& word : words) {
    std::vector<std::string> pieces;
    for (std::size_t at = 0, end = 0; at < word.size(); at = end) {
      end = length_of(word) > width ? at + 4 : word.size();
      while (end < word.size() && continues_character(word[end])) ++end;
      pieces.push_back(escape_latex(word.substr(at, end - at)));
    }
    word = join(pieces, "\\allowbreak{}");
  }
  return fmt::format(R"(\parbox[{}]{{{:.1f}em}}{{\ragged{} {}\strut}})", anchor, 0.53 * static_cast<double>(width),
                     side == 'l' ? "right" : "left", join(words, " "));
}

struct LatexLine {
  std::string text;
  std::size_t height = 1;
};

LatexLine latex_line(const Table::Row& row, const Table& table, std::span<const std::size_t> widths) {
  LatexLine line;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const bool spans = i + 1 == row.size() && row.size() < widths.size();
    const std::size_t width =
        spans ? (kPageColumns - total_of(widths.first(i))) * 7 / 8 : std::max<std::size_t>(widths[i], 1);
    const std::string cell =
        latex_cell(row[i], width, spans ? 'l' : table.alignment[i], &row == &table.header ? "b" : "t");
    line.text += spans ? fmt::format(R"(\multicolumn{{{}}}{{l}}{{{}{}}})", widths.size() - i,
                                     i == 0 ? R"(\bfseries )" : "", cell)
                       : cell;
    line.text += i + 1 < row.size() ? " & " : " \\\\\n";
    if (length_of(row[i]) > width) line.height = std::max(line.height, 1 + length_of(row[i]) * 5 / 4 / width);
  }
  return line;
}

/// Only letters, digits and dashes.
std::string label_for(const std::string& title) {
  std::string label;
  for (const char letter : title.substr(0, title.find(':'))) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || !label.ends_with('-'))
      label += std::isalnum(byte) != 0 ? static_cast<char>(std::tolower(byte)) : '-';
  }
  return "tab:amasia-" + label;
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
  std::vector<std::string> floats;
  for (const auto& [part, widths] : parts_across(with_case_first(table))) {
    const LatexLine header = latex_line(part.header, part, widths);
    std::string notes;
    for (const std::string& note : part.notes) notes += fmt::format("\\par\\smallskip {}\n", escape_latex(note));
    for (auto row = part.rows.begin(); row != part.rows.end();) {
      std::string body;
      for (std::size_t height = header.height + notes.size() / kPageColumns; row != part.rows.end(); ++row) {
        const LatexLine line = latex_line(*row, part, widths);
        height += line.height;
        // A heading stays with its rows.
        if (!body.empty() && height + (row->size() == 1 ? 3 : 0) > kPageLines) break;
        body += line.text;
      }
      floats.push_back(fmt::format(R"(\begin{{table}}[!htbp]
\centering\footnotesize\setlength\tabcolsep{{4pt}}
\caption{{{}{}}}\label{{{}{}}}
\begin{{tabular}}{{@{{}}{}@{{}}}}
\toprule
{}\midrule
{}\bottomrule
\end{{tabular}}
{}\end{{table}}
)",
                                   escape_latex(table.title), floats.empty() ? "" : " (continued)",
                                   label_for(table.title), floats.empty() ? "" : fmt::format("-{}", floats.size() + 1),
                                   part.alignment, header.text, body, notes));
    }
  }
  return floats;
}

}  // namespace amasia
