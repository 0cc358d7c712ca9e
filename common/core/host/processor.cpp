#include "core/host/processor.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <string_view>
#include <thread>
#include <vector>

#include "core/text/text.hpp"

namespace amasia {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

/// Linux gives an Arm core only as two numbers. Those that are not listed here stay numbers.
std::string arm_core_name(const std::string& maker, const std::string& part) {
  static const std::map<std::string_view, std::string_view> makers = {
      {"0x41", "Arm"},      {"0x43", "Cavium"}, {"0x46", "Fujitsu"},   {"0x48", "HiSilicon"}, {"0x4e", "NVIDIA"},
      {"0x51", "Qualcomm"}, {"0x61", "Apple"},  {"0x6d", "Microsoft"}, {"0xc0", "Ampere"}};
  static const std::map<std::string_view, std::string_view> cores = {
      {"Arm 0xd03", "Cortex-A53"},  {"Arm 0xd05", "Cortex-A55"},   {"Arm 0xd07", "Cortex-A57"},
      {"Arm 0xd08", "Cortex-A72"},  {"Arm 0xd0b", "Cortex-A76"},   {"Arm 0xd0c", "Neoverse N1"},
      {"Arm 0xd40", "Neoverse V1"}, {"Arm 0xd41", "Cortex-A78"},   {"Arm 0xd42", "Cortex-A78AE"},
      {"Arm 0xd49", "Neoverse N2"}, {"Arm 0xd4f", "Neoverse V2"},  {"Arm 0xd84", "Neoverse V3"},
      {"Arm 0xd8e", "Neoverse N3"}, {"Cavium 0x0af", "ThunderX2"}, {"Fujitsu 0x001", "A64FX"},
      {"NVIDIA 0x004", "Carmel"},   {"Ampere 0xac3", "AmpereOne"}};
  const auto known_maker = makers.find(maker);
  if (known_maker == makers.end()) return fmt::format("Arm-compatible part {} of maker {}", part, maker);
  const std::string_view company = known_maker->second;
  const auto core = cores.find(fmt::format("{} {}", company, part));
  return core != cores.end() ? fmt::format("{} {}", company, core->second) : fmt::format("{} part {}", company, part);
}

}  // namespace

std::string first_line_of(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

std::string host_name() { return system_names().nodename; }

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  return cpu_name_in(file);
}

std::string cpu_name_in(std::istream& cpuinfo) {
  std::string model;
  std::string maker;
  std::vector<std::string> arm_cores;
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    const std::string key = line.substr(0, line.find_last_not_of(" \t:", colon) + 1);
    const std::string value = line.substr(colon + 2);
    if (model.empty() && (key == "model name" || key == "cpu" || key == "uarch")) model = value;  // x86, POWER, RISC-V
    if (key == "CPU implementer") maker = value;
    if (key != "CPU part") continue;
    const std::string core = arm_core_name(maker, value);
    if (std::ranges::find(arm_cores, core) == arm_cores.end()) arm_cores.push_back(core);
  }
  // Where Arm has a model name, it gives only the architecture.
  if (!arm_cores.empty()) return join(arm_cores, " + ");
  return model.empty() ? std::string(system_names().machine) + " CPU" : model;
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
