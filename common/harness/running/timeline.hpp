#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/host/stopwatch.hpp"
#include "harness/timing/stage_time.hpp"

namespace amasia {

/// Accounts for every second of a run, stage by stage.
class Timeline {
 public:
  /// Ends a stage. It gets the time since the last one ended, less what carve() has given to others.
  void close(const std::string& name) {
    add_time(stages_, name, std::max(0.0, clock_.lap() - carved_));
    carved_ = 0;
  }

  /// Gives a part of the stage in progress to another.
  void carve(const std::string& name, double seconds) {
    add_time(stages_, name, seconds);
    carved_ += seconds;
  }

  [[nodiscard]] const std::vector<StageTime>& stages() const { return stages_; }

 private:
  Stopwatch clock_;
  double carved_ = 0;
  std::vector<StageTime> stages_;
};

}  // namespace amasia
