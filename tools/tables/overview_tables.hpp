#pragma once

#include "harness/records/record.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// For a terminal: cases down, and each variant on each target across, with a letter for what bounds the time. There
/// are several tables if one would be too wide. Of a long sweep, they have only the largest sizes.
std::vector<Table> overview_tables(const Record& record);

}  // namespace amasia
