#pragma once

#include "tools/suite/run_options.hpp"

namespace amasia {

/// `amasia run`. Returns the exit status.
int run_suite(const RunRequest& request);

}  // namespace amasia
