#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace amasia {

/// Cells of plain text, to be laid out for a terminal or a page.
struct Table {
  /// A row with fewer cells than the header ends in a remark, which spans the rest. One with a single cell is a
  /// heading.
  using Row = std::vector<std::string>;

  Row header;
  /// One letter a column: l for left, r for right.
  std::string alignment;
  std::vector<Row> rows{};
  std::string title{};
  std::vector<std::string> notes{};  ///< sentences that stand below it
};

inline constexpr std::size_t kTerminalColumns = 100;

/// Long remarks and last cells wrap at kTerminalColumns.
std::string to_terminal(const Table& table);

/// `start`, then `text` wrapped at kTerminalColumns and indented to match. Control characters become spaces.
std::string wrapped(const std::string& start, const std::string& text);

}  // namespace amasia
