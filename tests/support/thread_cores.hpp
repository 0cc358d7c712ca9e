#pragma once

#include <omp.h>

#include <fstream>
#include <vector>

#include "harness/running/cores.hpp"

namespace amasia::test {

/// Writes the file "cores", with a line for each of that many OpenMP threads: the cores that it may use.
inline void write_cores_of_threads(int threads) {
  std::vector<Cores> all(static_cast<std::size_t>(threads));
#pragma omp parallel num_threads(threads)
  all[static_cast<std::size_t>(omp_get_thread_num())] = allowed_cores();
  std::ofstream file("cores");
  for (const Cores& cores : all) {
    for (const std::size_t core : cores) file << core << ' ';
    file << '\n';
  }
}

}  // namespace amasia::test
