#pragma once

#include <string>
#include <vector>

#include "tools/report/report.hpp"

namespace amasia {

/// The provenance: hosts, builds and settings, then each device's facts and sensors. `all` joins the records.
std::vector<Table> machine_tables(const std::vector<NamedRecord>& records, const Record& all);

}  // namespace amasia
