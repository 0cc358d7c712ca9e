#pragma once

#include "harness/records/launches.hpp"
#include "harness/records/record.hpp"

namespace amasia::test {

/// A verified, steady row of tuned Sobel. Its backend is CUDA if `threads` is 0, and otherwise OpenMP.
inline Result timed_row(std::size_t side, int threads, double seconds) {
  Result row{.key = {"sobel", {side, side}},
             .target = {.backend = threads == 0 ? "cuda" : "openmp", .index = 0, .threads = threads},
             .variant = "tuned",
             .device = threads == 0 ? "a GPU" : "a CPU"};
  row.status = Status::verified;
  row.agreement = Agreement{};
  row.compute = row.end_to_end = {0.999 * seconds, seconds, 1.001 * seconds};
  row.stages = {{"upload", 0}, {"compute", seconds}, {"download", 0}};
  row.least_bytes = 2.0 * static_cast<double>(row.key.size.pixels());
  row.copy_bytes_per_second = 1e6;
  return row;
}

/// The same, from a launch for each of those times.
inline Result launched_row(std::size_t side, int threads, const Samples& seconds) {
  Result row = timed_row(side, threads, seconds.front());
  for (std::size_t i = 1; i < seconds.size(); ++i) row = with_launch(row, timed_row(side, threads, seconds[i]));
  return row;
}

}  // namespace amasia::test
