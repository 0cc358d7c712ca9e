#include "tools/tables/bound_tables.hpp"

#include <fmt/format.h>

#include "core/text/format.hpp"

namespace amasia {

double ceiling_of(const Rows& rows, std::string_view name) {
  Samples rates;
  for (const Result* row : without_starved(rows)) {
    const double rate = name == "memory" ? row->copy_bytes_per_second : amount_of(row->ceilings, name);
    if (rate > 0) rates.push_back(rate);
  }
  return rates.empty() ? 0 : median(rates);
}

Table ceiling_table(const Record& record) {
  Table table{{"target"}, "l" + std::string(kResources.size(), 'r')};
  for (const Resource& resource : kResources) table.header.emplace_back(resource.name);
  const Rows measured = rows_where(rows_of(record), [](const Result& row) { return !row.ceilings.empty(); });
  for (const Rows& rows : group_by(measured, &Result::target)) {
    Table::Row& cells = table.rows.emplace_back(Table::Row{rows.front()->target.name()});
    for (const auto& [name, unit] : kResources)
      cells.push_back(ceiling_of(rows, name) > 0 ? format_amount(ceiling_of(rows, name), unit) : "-");
  }
  return table;
}

std::string describe_bound(const Result& row) {
  const std::optional<Bound> bound = row.bound();
  if (!bound || row.is_starved()) return "-";
  return bound->explains() ? fmt::format("{} {:.2f}", bound->name, bound->fraction) : bound->verdict();
}

Table cases_by_targets(const Rows& rows, const std::function<std::string(const Result&)>& cell) {
  Table table{{"case"}, "l"};
  std::map<Target, std::size_t> columns;
  Rows as_in_the_files = rows;
  std::ranges::sort(as_in_the_files);
  for (const Rows& column : group_by(as_in_the_files, &Result::target)) {
    columns[column.front()->target] = table.header.size();
    table.header.push_back(column.front()->target.name());
    table.alignment += 'r';
  }
  for (const Rows& same_case : group_by(rows, &Result::key)) {
    Table::Row& cells = table.rows.emplace_back(table.header.size(), "-");
    cells[0] = same_case.front()->key.label();
    for (const Result* row : same_case) cells[columns[row->target]] = cell(*row);
  }
  return table;
}

}  // namespace amasia
