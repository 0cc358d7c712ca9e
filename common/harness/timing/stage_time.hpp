#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace amasia {

struct StageTime {
  std::string name;
  double seconds = 0;
};

/// A stage that recurs keeps its first place.
inline void add_time(std::vector<StageTime>& stages, const std::string& name, double seconds) {
  const auto found = std::ranges::find(stages, name, &StageTime::name);
  (found != stages.end() ? *found : stages.emplace_back(StageTime{name, 0})).seconds += seconds;
}

}  // namespace amasia
