#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/statistics.hpp"
#include "harness/trial.hpp"
#include "harness/verification.hpp"
#include "tools/bench/contenders.hpp"
#include "tools/shared/case.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// Times contenders for Google Benchmark, through the suite's own Trial, and remembers the outcomes.
class Contest {
 public:
  void time(benchmark::State& state, const Case& task, const Contender& contender);
  static void time_copy(benchmark::State& state, const Device& device);

  /// Each peer beside our tuned variant on the same backend.
  [[nodiscard]] Table comparison() const;
  /// True if one of ours was wrong or failed. Google Benchmark's own exit status does not tell.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  struct Entry {
    const Case* task;
    const Contender* contender;
    Samples seconds{};
    double roofline_fraction = 0;
    Agreement agreement{};
  };
  /// Google Benchmark calls a benchmark several times, so the last one's set-up is kept.
  struct SetUp {
    Pipeline pipeline;
    Trial trial;
  };
  struct Ceilings {
    double copy_bytes_per_second;
    CacheEvictor evictor;
  };

  void prepare(const Case& task, const Contender& contender);
  Ceilings& ceilings_of(const Device& device);

  const Case* loaded_ = nullptr;
  Problem problem_;
  AnyImage input_;
  AnyImage expected_;
  std::unique_ptr<SetUp> set_up_;
  std::map<const Runtime*, Ceilings> ceilings_;
  std::vector<Entry> entries_;
  bool has_failed_ = false;
};

}  // namespace amasia
