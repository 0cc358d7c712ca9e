#pragma once

#include <string>
#include <vector>

#include "core/devices/backend.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

/// A program that runs one algorithm on one backend: ours, or one with a user's own kernel.
struct Binary {
  std::string name;
  const Algorithm& algorithm;
  Backend backend;

  /// What the backend has for this algorithm.
  [[nodiscard]] Implementations implementations() const;
  /// The names of those, each once.
  [[nodiscard]] std::vector<std::string> variants() const;
};

/// As a user's program, or as the suite's worker. Returns the exit status.
int run_binary(int argc, const char* const* argv, Binary binary);

}  // namespace amasia
