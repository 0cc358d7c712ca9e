#include "harness/running/binding.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace amasia {
namespace {

bool environment_places_threads() {
  constexpr std::array kVariables = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY",
                                     "KMP_HW_SUBSET"};
  return std::ranges::any_of(kVariables, [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

BoundThreads::BoundThreads(Instruments& instruments, bool kernel_may_start_threads)
    : instruments_(instruments), caller_is_free_(kernel_may_start_threads) {
  const auto threads = static_cast<std::size_t>(instruments.runtime().info().threads);
  if (threads > 0 && !environment_places_threads()) before_ = allowed_cores();
  if (before_.empty()) return;
  const std::vector<Cores> shares = divide_cores(before_, threads);
  instruments.on_each_thread([&](std::size_t index) {
    if (index > 0 || !caller_is_free_) keep_to_cores(shares[index]);
  });
}

BoundThreads::~BoundThreads() {
  if (!before_.empty()) instruments_.on_each_thread([&](std::size_t /*index*/) { keep_to_cores(before_); });
}

void BoundThreads::describe(Facts& facts) const {
  for (auto& [name, value] : facts) {
    if (name == "thread_binding" && !before_.empty())
      value = std::string(caller_is_free_ ? "divided, but for the first" : "divided");
  }
}

}  // namespace amasia
