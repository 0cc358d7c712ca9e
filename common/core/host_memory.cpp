#include "core/host_memory.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/format.hpp"
#include "core/text.hpp"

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

/// What a container or a batch system grants this process, through its control group and those above it.
std::size_t granted_bytes() {
  std::size_t least = host_memory_bytes();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    std::filesystem::path folder = "/sys/fs/cgroup";
    for (const std::string& name : split(line.substr(3), '/')) {
      folder /= name;
      if (std::size_t limit = 0; std::ifstream(folder / "memory.max") >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

}  // namespace

OutOfHostMemory::OutOfHostMemory(std::size_t needed, const std::string& obstacle)
    : message_(
          fmt::format("there is not enough host memory: {} more is needed, and {}", format_bytes(needed), obstacle)) {}

std::size_t host_memory_bytes() { return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)); }

void require_host_memory(std::size_t bytes) {
  constexpr std::size_t kWorthAsking = std::size_t{64} << 20;
  if (bytes < kWorthAsking) return;
  const std::size_t available = std::min(free_or_reclaimable_bytes(), granted_bytes());
  if (bytes > available) throw OutOfHostMemory(bytes, format_bytes(available) + " is available");
}

}  // namespace amasia
