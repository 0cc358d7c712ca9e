// How much slower B is than A, and how sure that is. docs/studies.md explains the method to users.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/compare/matching.hpp"

namespace amasia {

/// B's time over A's. The interval is from 0 to infinity where there are too few samples to tell.
struct Ratio {
  double estimate = 1;
  Interval interval;
};

enum class Verdict : std::uint8_t { faster, slower, same, unclear };

/// Differences within `tolerance`, such as 0.05, do not count.
Verdict judge(const Ratio& ratio, double tolerance);
std::string name_of(Verdict verdict);

struct Ratios {
  std::vector<std::vector<Ratio>> rows;  ///< in the shape of Matching::pairings
  std::vector<Ratio> means;              ///< geometric, of each pairing
  Ratio mean;                            ///< of all the rows
};

/// There must be at least one pairing.
Ratios estimate_ratios(const Matching& matching);

}  // namespace amasia
