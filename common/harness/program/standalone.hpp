#pragma once

#include "harness/program/binary.hpp"

namespace amasia {

/// A binary as a user runs it. Returns the exit status.
int run_standalone(const Binary& binary, int argc, const char* const* argv);

}  // namespace amasia
