#pragma once

#include <span>

#include "harness/program/binary.hpp"
#include "harness/program/protocol.hpp"

namespace amasia {

/// A binary as the suite runs it. `words` are those after kWorkerFlag. Returns the exit status.
int run_worker(const Binary& binary, std::span<const char* const> words);

}  // namespace amasia
