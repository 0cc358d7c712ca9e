#include "core/host.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <fstream>
#include <set>
#include <thread>

namespace amasia {

std::string first_line_of(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown CPU";
}

std::size_t cpu_cache_bytes() {
  const auto attribute = [](unsigned cpu, int index, const char* name) {
    return first_line_of(fmt::format("/sys/devices/system/cpu/cpu{}/cache/index{}/{}", cpu, index, name));
  };
  int caches = 0;
  while (!attribute(0, caches, "size").empty()) ++caches;
  if (caches == 0) return 0;
  std::set<std::string> instances;
  for (unsigned cpu = 0; cpu < std::thread::hardware_concurrency(); ++cpu) {
    instances.insert(attribute(cpu, caches - 1, "shared_cpu_list"));
  }
  return instances.size() * std::stoul(attribute(0, caches - 1, "size")) * 1024;
}

}  // namespace amasia
