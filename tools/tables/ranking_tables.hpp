// Which target is best, and by how much. Each table has no rows where the record has nothing for it. None
// counts a starved row.

#pragma once

#include "harness/records/record.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// Each case's best verified row, by compute time and by end-to-end time.
Table fastest_table(const Record& record);

enum class Sets : std::uint8_t {
  all,
  newest,  ///< only the last that has a score
};

/// In input gigapixels a second, and ranked both ways.
Table score_table(const Record& record, Sets sets = Sets::all);

/// Pennycook's measure, for each backend and variant that ran on several models of device: the harmonic mean of a
/// case's roofline fractions on them, or 0 if one of them did not verify it.
Table portability_table(const Record& record);

}  // namespace amasia
