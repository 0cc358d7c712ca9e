#include "harness/running/cores.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace amasia {

Cores allowed_cores() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof(set), &set);
  Cores cores;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

void keep_to_cores(const Cores& cores) {
  cpu_set_t set{};
  for (const std::size_t core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof(set), &set);
}

std::vector<Cores> divide_cores(Cores cores, std::size_t shares, const std::filesystem::path& descriptions) {
  const auto first_number = [&](std::size_t core, const char* file) {
    int number = 0;
    std::ifstream(descriptions / fmt::format("cpu{}/topology/{}", core, file)) >> number;
    return number;
  };
  std::map<std::size_t, std::pair<int, int>> places;
  for (const std::size_t core : cores)
    places[core] = {first_number(core, "physical_package_id"), first_number(core, "thread_siblings_list")};
  std::ranges::sort(cores, {}, [&](std::size_t core) { return std::pair(places[core], core); });

  const auto boundary = [&](std::size_t share) {
    return cores.begin() + static_cast<std::ptrdiff_t>(cores.size() * share / shares);
  };
  std::vector<Cores> divided(shares);
  for (std::size_t share = 0; share < shares; ++share)
    divided[share].assign(boundary(share), std::max(boundary(share) + 1, boundary(share + 1)));
  return divided;
}

}  // namespace amasia
