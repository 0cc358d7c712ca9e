// How the MPI ranks on one host divide its cores and GPUs, and which of all the ranks' results stand out.

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "harness/records/result.hpp"

namespace amasia {

/// What one rank can use: its physical cores, or the names of its GPUs.
struct Claim {
  std::string host;
  std::vector<std::string> items;
};

/// Ranks that the launcher gave the same cores divide them. Each gets at least one.
std::vector<std::string> own_cores(const std::vector<Claim>& ranks, std::size_t rank);

/// In order, each rank takes its first GPU that is still free. Returns "" if there is none.
std::string own_gpu(const std::vector<Claim>& ranks, std::size_t rank);

/// Marks the rows that are clearly a fifth slower or faster than is usual for their case and kind of device.
void flag_outliers(std::span<Result> rows);

}  // namespace amasia
