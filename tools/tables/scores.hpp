// One figure for a variant on a target: its geometric mean of throughput over a fixed set of cases.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/tables/groups.hpp"

namespace amasia {

struct Throughput {
  double pixels_per_second = 0;
  std::optional<Interval> interval{};  ///< at 95% confidence, where there were several launches
};

struct Score {
  std::string set;
  const Result* any;  ///< of its rows, for the target and the variant
  Throughput compute;
  Throughput end_to_end;
};

/// By set, with the best compute score first. There is one only where every case was verified, and none starved.
std::vector<Score> scores_of(const Record& record);

/// The same, as a result file holds them.
std::vector<Facts> score_facts(const Record& record);

}  // namespace amasia
