#pragma once

#include "harness/records/record.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// Each output against the reference and against the others, with a column for each variant.
Table agreement_table(const Record& record);

}  // namespace amasia
