#pragma once

#include <string>
#include <vector>

#include "tools/report/report.hpp"

namespace amasia {

/// Each record's label, or else a letter: "A" for the first, and "AA" after "Z". Equal labels get the letter too.
std::vector<std::string> run_names(const std::vector<NamedRecord>& records);

/// The provenance: hosts, builds and settings, then each device's facts and sensors. `all` joins the records.
std::vector<Table> machine_tables(const std::vector<NamedRecord>& records, const Record& all);

}  // namespace amasia
