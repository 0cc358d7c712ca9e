#include "tools/tables/overview_tables.hpp"

#include <fmt/format.h>

#include <span>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "tools/tables/groups.hpp"

namespace amasia {
namespace {

constexpr std::size_t kMostLines = 20;
constexpr std::size_t kWidestColumns = 68;  // which leaves room for most labels

std::string letter_of(const Bound& bound) {
  if (!bound.explains()) return "?";
  return bound.name == "min_max" ? "X" : upper_case(bound.name.substr(0, 1));
}

std::string overview_cell(const Result& row) {
  if (!row.is_timed()) return row.status == Status::skipped ? name_of(row.status) : upper_case(name_of(row.status));
  const std::optional<Bound> bound = row.bound();
  return fmt::format("{} {}", format_seconds(median(row.compute)),
                     bound && !row.is_starved() ? letter_of(*bound) : " ");
}

Rows largest_of_each_series(const Rows& rows) {
  Rows largest;
  for (const Rows& series :
       group_by(rows, [](const Result& row) { return std::pair(row.key.algorithm, row.key.options); })) {
    const CaseKey key =
        std::ranges::max(series, {}, [](const Result* row) { return row->key.batch_size().pixels(); })->key;
    std::ranges::copy(rows_where(series, [&](const Result& row) { return row.key == key; }),
                      std::back_inserter(largest));
  }
  return largest;
}

Table overview_of(const Rows& rows, std::span<const Rows> entrants) {
  Table table{{}, std::string(entrants.size(), 'r') + "l", {{}}};
  for (const Rows& entrant : entrants) {
    table.header.push_back(entrant.front()->target.name());
    table.rows.front().push_back(entrant.front()->variant);
  }
  table.header.emplace_back("case");
  table.rows.front().emplace_back();
  for (const Rows& same_case : group_by(rows, &Result::key)) {
    Table::Row& cells = table.rows.emplace_back();
    for (const Rows& entrant : entrants) {
      const auto own = std::ranges::find(same_case, entrant_of(*entrant.front()),
                                         [](const Result* row) { return entrant_of(*row); });
      cells.push_back(own == same_case.end() ? "-  " : overview_cell(**own));
    }
    cells.push_back(same_case.front()->key.label());
  }
  return table;
}

std::string key_to_letters(const Rows& rows) {
  std::set<std::string> meanings;
  for (const Result* row : without_starved(rows)) {
    if (const auto bound = row->bound()) meanings.insert(letter_of(*bound) + " " + bound->verdict());
  }
  return meanings.empty() ? "" : "Bound by: " + join({meanings.rbegin(), meanings.rend()}, ", ") + ".";
}

}  // namespace

std::vector<Table> overview_tables(const Record& record) {
  const Rows all = rows_of(record);
  const Rows shown = group_by(all, &Result::key).size() > kMostLines ? largest_of_each_series(all) : all;
  std::vector<Rows> entrants;
  for (const Rows& same_target : group_by(shown, &Result::target))
    std::ranges::move(group_by(same_target, &Result::variant), std::back_inserter(entrants));

  std::vector<Table> tables;
  for (std::span rest(entrants); !rest.empty();) {
    std::size_t count = 0;
    for (std::size_t width = 0; count < rest.size(); ++count) {
      const Result& any = *rest[count].front();
      width += 2 + std::max<std::size_t>({9, any.target.name().size(), any.variant.size()});
      if (width > kWidestColumns && count > 0) break;
    }
    tables.push_back(overview_of(shown, rest.first(count)));
    rest = rest.subspan(count);
  }
  if (tables.empty()) return tables;
  if (const std::string key = key_to_letters(shown); !key.empty()) tables.back().notes.push_back(key);
  if (shown.size() < all.size()) tables.back().notes.emplace_back("Each case is at its largest size.");
  return tables;
}

}  // namespace amasia
