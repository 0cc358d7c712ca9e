// What the searches have found so far. Those of one device follow each other.

#pragma once

#include <span>

#include "tools/tables/table.hpp"
#include "tools/tune/case_tuner.hpp"

namespace amasia {

Table gain_table(std::span<const CaseTuner> tuners);
detail::TuningFile tuning_file(std::span<const CaseTuner> tuners, bool was_portable);

}  // namespace amasia
