#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amasia/plan.hpp"

namespace amasia {

/// The command line of `amasia run`. An empty list means all, or the preset's.
struct RunOptions {
  std::string preset = "quick";
  std::vector<std::string> algorithms;
  std::vector<std::string> backends;
  std::vector<Variant> variants;
  std::vector<Size> sizes;
  std::string input;
  std::string out;
  std::optional<int> repeat;
  std::optional<double> budget_seconds;
  double timeout_seconds = 900;
};

}  // namespace amasia
