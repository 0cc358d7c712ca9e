#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "amasia/error.hpp"
#include "harness/option.hpp"
#include "harness/timing/measurement.hpp"

namespace amasia {

struct Timing {
  Repetition repetition;
  bool energy = false;
  bool streamed = false;
};

/// The options that the binaries take, and that the suite passes on to them.
std::vector<Option> timing_options(std::string_view default_budget);

// These throw InputError for a bad value.
Timing parse_timing(const Arguments& arguments);
double parse_seconds(const std::string& option, const std::string& text);

}  // namespace amasia
