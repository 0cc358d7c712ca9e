#pragma once

#include <string>
#include <vector>

#include "harness/records/record.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

Table device_table(const Record& record);
Table time_table(const Record& record);
/// It has no rows where the record has no batch.
Table frame_rate_table(const Record& record);
/// Stages down and targets across, in as many tables as fit the terminal's width.
std::vector<Table> stage_tables(const Record& record);

bool outputs_agree(const Record& record);
/// One sentence, such as "All 24 results are verified."
std::string verdict(const Record& record);

/// "verified", or what went wrong and why.
std::string outcome(const Result& row);

}  // namespace amasia
