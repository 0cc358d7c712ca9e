#pragma once

#include <optional>
#include <string>

#include "harness/program/binary.hpp"
#include "harness/running/job.hpp"

namespace amasia {

/// The command line of a binary.
struct BinaryOptions {
  Job job;
  std::string output;
  std::string json;  ///< "" for none, and "-" for standard output
  std::string tuning;
};

/// Returns nothing once it has printed the help or the version.
std::optional<BinaryOptions> parse_binary_options(const Binary& binary, int argc, const char* const* argv);

}  // namespace amasia
