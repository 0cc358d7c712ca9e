#include "core/host/host_memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/host/control_groups.hpp"
#include "core/text/format.hpp"

namespace amasia {
namespace {

std::size_t free_or_reclaimable_bytes() {
  std::ifstream file("/proc/meminfo");
  std::size_t kibibytes = 0;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kibibytes) return kibibytes * 1024;
  }
  return host_memory_bytes();
}

std::size_t granted_bytes() {
  const auto all = static_cast<double>(host_memory_bytes());
  return static_cast<std::size_t>(std::min(all, read_grants().memory_bytes.value_or(all)));
}

/// What `ulimit -v` leaves.
std::size_t unmapped_bytes() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return limit.rlim_cur - std::min(limit.rlim_cur, pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)));
}

}  // namespace

OutOfHostMemory::OutOfHostMemory(std::size_t needed, const std::string& obstacle)
    : message_(
          fmt::format("there is not enough host memory: {} more is needed, and {}", format_bytes(needed), obstacle)) {}

std::size_t host_memory_bytes() { return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)); }

void require_host_memory(std::size_t bytes) {
  constexpr std::size_t kWorthAsking = std::size_t{64} << 20;
  if (bytes < kWorthAsking) return;
  const std::size_t available = std::min({free_or_reclaimable_bytes(), granted_bytes(), unmapped_bytes()});
  if (bytes > available) throw OutOfHostMemory(bytes, format_bytes(available) + " is available");
}

}  // namespace amasia
