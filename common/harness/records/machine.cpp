#include "harness/records/machine.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <thread>

#include "build_info.hpp"
#include "core/commit.hpp"
#include "core/host/host_memory.hpp"
#include "core/host/processor.hpp"

namespace amasia {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

Value count(std::size_t value) { return static_cast<std::int64_t>(value); }

}  // namespace

Facts describe_machine() {
  utsname system{};
  uname(&system);
  return {{"date", utc_now()},
          {"host", host_name()},
          {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)},
          {"cpu", cpu_name()},
          {"cpu_threads", count(std::thread::hardware_concurrency())},
          {"memory_bytes", count(host_memory_bytes())},
          {"version", std::string(build::kVersion)},
          {"commit", std::string(build::kCommit)},
          {"modified", build::kModified},
          {"compiler", std::string(build::kCompiler)},
          {"compiler_flags", std::string(build::kCompilerFlags)}};
}

void describe_device(const DeviceInfo& device, Result& result) {
  result.target = {.backend = device.backend, .index = device.index, .threads = device.threads};
  result.device = device.name;
  result.device_facts = {{"driver", device.driver},
                         {"is_gpu", device.is_gpu},
                         {"compute_units", std::int64_t{device.compute_units}},
                         {"memory_bytes", count(device.memory_bytes)},
                         {"cache_bytes", count(device.cache_bytes)}};
  if (!device.uuid.empty()) result.device_facts.emplace_back("uuid", device.uuid);
}

}  // namespace amasia
