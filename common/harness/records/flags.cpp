#include "harness/records/flags.hpp"

#include <algorithm>
#include <array>

namespace amasia {
namespace {

struct Flag {
  const char* name;
  const char* meaning;
  bool (*applies)(const Result&);
};

constexpr std::array<Flag, 4> kFlags = {{
    {"noisy", "noisy: their repetitions spread over more than 10%",
     [](const Result& row) { return row.is_timed() && spread(row.compute) > 0.1; }},
    {"throttled", "throttled: power or heat held the GPU's clocks down",
     [](const Result& row) { return row.throttled; }},
    {"outlier", "outliers among the ranks", [](const Result& row) { return row.outlier; }},
    {"host-timed", "host-timed: the device's timer is faulty, so they include launching and waiting",
     [](const Result& row) { return !row.timer_fault.empty(); }},
}};

}  // namespace

std::vector<std::string> flags_of(const Result& row) {
  std::vector<std::string> names;
  for (const Flag& flag : kFlags) {
    if (flag.applies(row)) names.emplace_back(flag.name);
  }
  return names;
}

std::vector<FlagCount> count_flags(const std::vector<Result>& rows) {
  std::vector<FlagCount> counts;
  for (const Flag& flag : kFlags) {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(rows, flag.applies));
    if (count > 0) counts.push_back({count, flag.meaning});
  }
  return counts;
}

}  // namespace amasia
