#pragma once

#include <optional>
#include <string>

#include "core/devices/backend.hpp"
#include "harness/running/case.hpp"
#include "harness/running/timing_options.hpp"

namespace amasia {

/// One row's work: a case, the variant and device that run it, and how it is timed.
struct Job {
  Case task;
  std::string variant;
  std::optional<int> device{};
  std::optional<int> threads{};
  KernelOptions kernels{};
  Timing timing{};
  bool once = false;
  bool verify = true;
};

/// --tuning and --portable, for a backend that is tunable.
std::vector<Option> kernel_options();

/// From a binary's options, among which "size" is ROWSxCOLS. Throws InputError for a bad value.
Job parse_job(const Algorithm& algorithm, const Arguments& arguments);
/// The options from which parse_job() makes this case again.
Arguments arguments_for(const Case& task);

/// Throws InputError for a bad value.
std::uint64_t parse_seed(const Arguments& arguments);

}  // namespace amasia
