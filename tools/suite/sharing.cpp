#include "tools/suite/sharing.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace amasia {

std::vector<std::string> own_cores(const std::vector<Claim>& ranks, std::size_t rank) {
  const Claim& own = ranks[rank];
  std::size_t before = 0;
  std::size_t sharers = 1;
  for (std::size_t other = 0; other < ranks.size(); ++other) {
    if (other == rank || ranks[other].host != own.host || ranks[other].items != own.items) continue;
    ++sharers;
    if (other < rank) ++before;
  }
  const auto boundary = [&](std::size_t share) {
    return own.items.begin() + static_cast<std::ptrdiff_t>(own.items.size() * share / sharers);
  };
  return {boundary(before), std::max(boundary(before) + 1, boundary(before + 1))};
}

std::string own_gpu(const std::vector<Claim>& ranks, std::size_t rank) {
  std::set<std::string> taken;
  std::string choice;
  for (std::size_t other = 0; other <= rank; ++other) {
    if (ranks[other].host != ranks[rank].host) continue;
    const auto free = std::ranges::find_if(ranks[other].items, [&](const auto& gpu) { return !taken.contains(gpu); });
    choice = free == ranks[other].items.end() ? "" : *free;
    taken.insert(choice);
  }
  return choice;
}

void flag_outliers(std::span<Result> rows) {
  constexpr double kFactor = 1.2;
  std::map<std::tuple<CaseKey, std::string, std::string, std::string, int>, std::vector<Result*>> peers;
  for (Result& row : rows) {
    row.outlier = false;
    if (row.place().rank && row.is_timed() && !row.is_starved())
      peers[{row.key, row.target.backend, row.variant, row.device, row.target.threads}].push_back(&row);
  }
  for (auto& [kind, group] : peers) {
    std::ranges::sort(group, {}, [](const Result* row) { return median(row->compute); });
    // Of two, the faster is taken as usual: faults slow a device down.
    const Interval usual = median_interval(group[(group.size() - 1) / 2]->compute);
    for (Result* row : group) {
      const Interval own = median_interval(row->compute);
      row->outlier = own.low > kFactor * usual.high || kFactor * own.high < usual.low;
    }
  }
}

}  // namespace amasia
