#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

#include "harness/records/record.hpp"

namespace amasia {

using Rows = std::vector<const Result*>;

inline Rows rows_of(const Record& record) {
  Rows rows;
  for (const Result& row : record.results) rows.push_back(&row);
  return rows;
}

template <class Predicate>
Rows rows_where(Rows rows, Predicate keep) {
  std::erase_if(rows, [&](const Result* row) { return !std::invoke(keep, *row); });
  return rows;
}

/// Groups of rows with equal `key(row)`, in order of first appearance.
template <class Key>
std::vector<Rows> group_by(const Rows& rows, Key key) {
  std::vector<std::decay_t<std::invoke_result_t<Key, const Result&>>> keys;
  std::vector<Rows> groups;
  for (const Result* row : rows) {
    const auto own = std::invoke(key, *row);
    const auto index = static_cast<std::size_t>(std::ranges::find(keys, own) - keys.begin());
    if (index == keys.size()) {
      keys.push_back(own);
      groups.emplace_back();
    }
    groups[index].push_back(row);
  }
  return groups;
}

}  // namespace amasia
