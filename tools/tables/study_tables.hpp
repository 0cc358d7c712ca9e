// What sweeps, energy runs and clusters add. Each table has no rows where the record has nothing for it.

#pragma once

#include <vector>

#include "tools/tables/groups.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// The timed rows of each case and variant that ran at several thread counts, from the fewest threads up.
std::vector<Rows> thread_sweeps(const Rows& rows);

Table scaling_table(const Record& record);
/// The size from which each GPU is faster, end to end, than every CPU target beside it.
Table crossover_table(const Record& record);
Table energy_table(const Record& record);
Table rank_table(const Record& record);

}  // namespace amasia
