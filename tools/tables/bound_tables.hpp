// Why a row takes as long as it does.

#pragma once

#include "tools/tables/groups.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// The median over those rows that have it, or 0.
double ceiling_of(const Rows& rows, std::string_view name);

/// Each target's peak rates.
Table ceiling_table(const Record& record);

/// Such as "memory 0.95", or "-" without ceilings.
std::string describe_bound(const Result& row);

/// Cases down and targets across, with `cell` for each row. A table's targets are in the order of the files.
Table cases_by_targets(const Rows& rows, const std::function<std::string(const Result&)>& cell);

}  // namespace amasia
