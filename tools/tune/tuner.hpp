#pragma once

#include <vector>

#include "harness/option.hpp"

namespace amasia {

std::vector<Option> tune_options();
/// `amasia tune`. Returns the exit status.
int run_tuner(const Arguments& typed);

}  // namespace amasia
