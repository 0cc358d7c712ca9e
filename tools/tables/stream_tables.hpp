// What a job takes from host memory back to it.

#pragma once

#include "harness/records/record.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// Each streamed time, beside the end-to-end time and the link's limit.
Table stream_table(const Record& record);

/// The cases in which a CPU beats every GPU of its machine, once each has its quickest way from host memory and back.
Table cpu_wins_table(const Record& record);

}  // namespace amasia
