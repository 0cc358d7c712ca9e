#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "amasia/batch.hpp"
#include "harness/option.hpp"
#include "harness/records/target.hpp"

namespace amasia {

/// The command line of `amasia run`.
struct RunRequest {
  Arguments settings;  ///< what to measure, as it was typed. The record keeps it, for --resume
  std::string out;
  bool resume = false;
  bool overwrite = false;
  bool mpi = false;
  bool verbose = false;
};

/// The options that go into RunRequest::settings.
std::vector<Option> run_settings();

/// The settings, checked as far as they can be without the binaries. An empty list means all, or the preset's.
struct RunOptions {
  /// Throws InputError, with the cause, for a bad value.
  explicit RunOptions(const Arguments& settings = {});

  std::string preset;
  std::vector<std::string> algorithms;
  std::vector<std::string> backends;
  std::vector<Target> devices;  ///< a backend, with or without an index
  std::vector<std::string> variants;
  std::vector<std::string> with;
  std::vector<BatchSize> sizes;
  std::vector<int> threads;
  std::string input;
  std::string levels;
  Arguments batch;   ///< for every case
  Arguments timing;  ///< for the binaries
  double timeout_seconds;
  std::optional<std::size_t> launches;
};

inline bool allows(const std::vector<std::string>& chosen, const std::string& name) {
  return chosen.empty() || std::ranges::count(chosen, name) > 0;
}

}  // namespace amasia
