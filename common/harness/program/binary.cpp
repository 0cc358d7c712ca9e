#include "harness/program/binary.hpp"

#include <algorithm>

#include "harness/program/standalone.hpp"
#include "harness/program/worker.hpp"
#include "harness/running/quota.hpp"

namespace amasia {

Implementations Binary::implementations() const {
  Implementations own = backend.implementations();
  std::erase_if(own, [&](const Implementation& one) { return !algorithm.has(one.form); });
  return own;
}

std::vector<std::string> Binary::variants() const {
  std::vector<std::string> names;
  for (const Implementation& one : implementations()) {
    if (std::ranges::count(names, one.variant) == 0) names.push_back(one.variant);
  }
  return names;
}

int run_binary(int argc, const char* const* argv, Binary binary) {
  binary.backend = within_quota(binary.backend);
  const std::span words(argv + 1, argv + argc);
  return !words.empty() && words.front() == kWorkerFlag ? run_worker(binary, words.subspan(1))
                                                        : run_standalone(binary, argc, argv);
}

}  // namespace amasia
