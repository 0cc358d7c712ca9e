#include "harness/records/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace amasia {
namespace {

struct Flag {
  const char* name;
  const char* meaning;
  bool (*applies)(const Result&);
};

constexpr std::array<Flag, 7> kFlags = {{
    {"noisy", "noisy: their repetitions spread over more than 10%",
     [](const Result& row) { return row.is_timed() && spread(row.compute) > 0.1; }},
    {"throttled", "throttled: power or heat held the GPU's clocks down",
     [](const Result& row) { return row.throttled; }},
    {"starved",
     "starved: their threads had to wait for cores, because of other work or a CPU quota, so they get no speed-up, "
     "rank or score",
     [](const Result& row) { return row.is_starved(); }},
    {"shared", "shared: another process was using the GPU", [](const Result& row) { return row.shared_gpu; }},
    {"outlier", "outliers among the ranks", [](const Result& row) { return row.outlier; }},
    {"host-timed", "host-timed: the device's timer is faulty, so they include launching and waiting",
     [](const Result& row) { return !row.timer_fault.empty(); }},
    {"unstaged", "unstaged: the kernel is one function, so they include stages that other variants leave out",
     [](const Result& row) { return row.unstaged; }},
}};

}  // namespace

std::vector<std::string> flags_of(const Result& row) {
  std::vector<std::string> names;
  for (const Flag& flag : kFlags) {
    if (flag.applies(row)) names.emplace_back(flag.name);
  }
  return names;
}

std::vector<std::string> doubts_about(const std::vector<Result>& rows, const std::string& whose) {
  const auto timed = std::ranges::count_if(rows, &Result::is_timed);
  std::vector<std::string> doubts;
  for (const Flag& flag : kFlags) {
    const auto count = std::ranges::count_if(rows, flag.applies);
    if (count > 0) doubts.push_back(fmt::format("{} of {}{} times are {}", count, whose, timed, flag.meaning));
  }
  return doubts;
}

std::optional<std::string> remark_on_ptx(const std::vector<Result>& rows, const std::string& whose) {
  const auto count = std::ranges::count_if(rows, [](const Result& row) { return row.is_timed() && row.holds_ptx(); });
  if (count == 0) return std::nullopt;
  return fmt::format(
      "in {} of {}times, the OpenCL may hold NVIDIA's own instructions (PTX), which other GPUs cannot run. A run with "
      "--portable times standard OpenCL C",
      count, whose);
}

}  // namespace amasia
