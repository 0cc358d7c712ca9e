#pragma once

#include <array>
#include <string>
#include <vector>

#include "amasia/plan.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

inline constexpr std::array kBackendNames = {"openmp", "opencl", "cuda"};

/// The command line of `amasia run`.
struct RunRequest {
  Arguments settings;  ///< what to measure, as it was typed. The record keeps it, for --resume
  std::string out;
  bool resume = false;
  bool overwrite = false;
  bool mpi = false;
};

/// The options that go into RunRequest::settings. Those with kList as their placeholder may be given in parts.
std::vector<Option> run_settings();
inline constexpr const char* kList = "A,B";

/// The settings, checked. An empty list means all, or the preset's.
struct RunOptions {
  /// Throws InputError, with the cause, for a bad value.
  explicit RunOptions(const Arguments& settings = {});

  std::string preset = "quick";
  std::vector<std::string> algorithms;
  std::vector<std::string> backends;
  std::vector<std::string> devices;  ///< such as "opencl:1"
  std::vector<Variant> variants;
  std::vector<Size> sizes;
  std::vector<int> threads;
  std::string input;
  Arguments timing;  ///< for the binaries
  double timeout_seconds = 900;
};

}  // namespace amasia
