#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/plans/any_plan.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/running/case.hpp"
#include "harness/timing/statistics.hpp"
#include "harness/timing/trial.hpp"
#include "harness/verification.hpp"
#include "tools/bench/contenders.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// Times contenders for Google Benchmark, through the suite's own Trial, and remembers the outcomes.
class Contest {
 public:
  struct Entry {
    const Case* task;
    const Contender* contender;
    Samples seconds{};  ///< none if it failed
    double roofline_fraction = 0;
    Agreement agreement{};
    bool is_starved = false;
  };

  void time(benchmark::State& state, const Case& task, const Contender& contender);
  void time_copy(benchmark::State& state, const Contender& contender);

  /// Each peer beside our default variant on the same backend.
  [[nodiscard]] Table comparison() const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Google Benchmark's own does not tell whether one of ours was wrong or failed.
  [[nodiscard]] int exit_status() const { return exit_status_; }

 private:
  /// Google Benchmark calls a benchmark several times, so the last one's set-up is kept.
  struct SetUp {
    AnyPlan plan;
    Trial trial;
  };
  struct Meters {
    explicit Meters(const Contender& contender)
        : instruments(contender.backend.instruments(contender.device)),
          timer(*instruments),
          copy_bytes_per_second(CopyCeiling(timer).bytes_per_second()),
          evictor(*instruments) {}

    std::unique_ptr<Instruments> instruments;
    Timer timer;
    double copy_bytes_per_second;
    CacheEvictor evictor;
  };

  [[nodiscard]] AnyPlan plan_of(const Contender& contender, const AnyOperation& operation) const;
  void prepare(const Case& task, const Contender& contender);
  Agreement verify(const Contender& contender);
  void give_up(benchmark::State& state, const std::exception& error, int status);
  Meters& meters_of(const Contender& contender);

  const Case* loaded_ = nullptr;
  Problem problem_;
  AnyImage input_;
  AnyImage expected_;
  std::map<const Runtime*, Meters> meters_;
  std::unique_ptr<SetUp> set_up_;
  std::vector<Entry> entries_;
  int exit_status_ = kDone;
};

}  // namespace amasia
