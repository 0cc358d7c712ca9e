#include "tools/tables/agreement_table.hpp"

#include <fmt/format.h>

#include <map>

#include "tools/tables/groups.hpp"

namespace amasia {
namespace {

std::string cell_for(const Agreement& agreement, bool passes) {
  if (agreement.holds()) return describe(agreement);
  return passes ? fmt::format("{:.2g}, allowed in legs", agreement.max_difference) : "DIFFERS";
}

}  // namespace

Table agreement_table(const Record& record) {
  Table table{{"output of", "against"}};
  std::map<std::string, std::size_t> columns;
  const auto add_column = [&](const std::string& variant) {
    if (columns.emplace(variant, table.header.size()).second) table.header.push_back(variant);
  };
  for (const Result& row : record.results) add_column(row.variant);
  std::multimap<CaseKey, const CrossCheck*> checks;
  for (const CrossCheck& check : record.cross_checks) {
    add_column(check.first.variant);
    checks.emplace(check.key, &check);
  }
  table.alignment.assign(table.header.size(), 'l');

  for (const Rows& same_case : group_by(rows_of(record), &Result::key)) {
    const CaseKey& key = same_case.front()->key;
    table.rows.push_back({key.label()});
    std::map<std::pair<Target, std::string>, std::size_t> lines;
    std::vector<Table::Row> remarks;
    const auto add = [&](const CrossCheck::Side& own, const std::string& against, const Agreement& agreement,
                         bool passes) {
      const auto [line, is_new] = lines.emplace(std::pair(own.target, against), table.rows.size());
      if (is_new) table.rows.emplace_back(Table::Row{own.target.name(), against}).resize(table.header.size(), "-");
      table.rows[line->second][columns[own.variant]] = cell_for(agreement, passes);
      if (!passes) remarks.push_back({own.target.name(), against, own.variant + ": " + describe(agreement)});
    };
    for (const Result* row : same_case) {
      if (row->agreement) add({row->target, row->variant}, "reference", *row->agreement, row->agreement->holds());
    }
    for (auto [next, end] = checks.equal_range(key); next != end; ++next) {
      const CrossCheck& check = *next->second;
      const std::string variant = check.second.variant == check.first.variant ? "" : " " + check.second.variant;
      add(check.first, check.second.target.name() + variant, check.agreement, check.passes());
    }
    table.rows.insert(table.rows.end(), remarks.begin(), remarks.end());
  }
  return table;
}

}  // namespace amasia
