#pragma once

#include "harness/records/result.hpp"

namespace amasia {

/// Prints the device, the verdict and, unless the result is wrong, its times and Rodinia's stage table.
void print_summary(const Result& result);

}  // namespace amasia
