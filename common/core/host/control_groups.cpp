#include "core/host/control_groups.hpp"

#include <algorithm>
#include <fstream>

#include "core/text/text.hpp"

namespace amasia {
namespace {

/// A group without a limit has "max", -1 or no file in its place.
void tighten(std::optional<double>& grant, double limit) {
  if (limit > 0) grant = std::min(limit, grant.value_or(limit));
}

void read_group(const std::filesystem::path& folder, Grants& grants) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(folder / name) >> bytes) tighten(grants.memory_bytes, bytes);
  }
  double quota = 0;
  double period = 0;
  if (std::ifstream(folder / "cpu.max") >> quota >> period ||
      (std::ifstream(folder / "cpu.cfs_quota_us") >> quota && std::ifstream(folder / "cpu.cfs_period_us") >> period)) {
    tighten(grants.cores, quota / period);
  }
}

}  // namespace

Grants read_grants(const std::filesystem::path& root) {
  Grants grants;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    for (const std::string& name : split(path, '/')) read_group(folder /= name, grants);
  }
  return grants;
}

}  // namespace amasia
