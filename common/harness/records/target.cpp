#include "harness/records/target.hpp"

#include <fmt/format.h>

namespace amasia {

std::string Place::prefix() const { return (run.empty() ? "" : run + " ") + (rank ? fmt::format("r{} ", *rank) : ""); }

std::string Target::name() const {
  const std::string start = place.prefix() + backend;
  if (threads_withheld > 0) return fmt::format("{} x{} of {}", start, threads, threads_asked());
  if (threads > 0) return fmt::format("{} x{}", start, threads);
  return index ? fmt::format("{}:{}", start, *index) : start;
}

}  // namespace amasia
