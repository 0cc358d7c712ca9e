#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/report/report.hpp"

namespace amasia {

/// "A" for a report's first record, "B" for its second, and "AA" after "Z".
std::string run_letter(std::size_t index);

/// The provenance: hosts, builds and settings, then each device's facts and sensors. `all` joins the records.
std::vector<Table> machine_tables(const std::vector<NamedRecord>& records, const Record& all);

}  // namespace amasia
