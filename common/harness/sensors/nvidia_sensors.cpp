#include "harness/sensors/nvidia_sensors.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace amasia {
namespace {

// NVML's constants. Some toolkits lack nvml.h.
constexpr int kMultiprocessorClock = 1;
constexpr int kMemoryClock = 2;
constexpr int kDieTemperature = 0;

struct Reason {
  std::uint64_t bit;
  std::string_view name;
  bool throttles;  ///< false for the user's own settings
};

constexpr std::array<Reason, 8> kReasons = {{{0x2, "application clocks", false},
                                             {0x4, "power cap", true},
                                             {0x8, "hardware slowdown", true},
                                             {0x10, "sync boost", false},
                                             {0x20, "software thermal slowdown", true},
                                             {0x40, "hardware thermal slowdown", true},
                                             {0x80, "power brake", true},
                                             {0x100, "display clock", false}}};

std::string names_of(std::uint64_t reasons) {
  std::string names;
  for (const Reason& reason : kReasons) {
    if ((reasons & reason.bit) != 0) names.append(names.empty() ? "" : ", ").append(reason.name);
  }
  return names.empty() ? "none" : names;
}

}  // namespace

template <class... Arguments>
bool NvidiaSensors::call(const char* function, Arguments... arguments) const {
  const auto entry = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, function));
  return entry != nullptr && entry(arguments...) == 0;
}

template <class Reading, class... Selectors>
std::optional<Reading> NvidiaSensors::read(const char* function, Selectors... selectors) const {
  Reading reading{};
  if (device_ == nullptr || !call(function, device_, selectors..., &reading)) return std::nullopt;
  return reading;
}

NvidiaSensors::NvidiaSensors(const std::string& uuid, const char* library)
    : library_(uuid.empty() ? nullptr : dlopen(library, RTLD_NOW)) {
  if (library_ == nullptr || !call("nvmlInit_v2")) return;
  const auto find = [&](const char* kind) {
    void* found = nullptr;
    return call("nvmlDeviceGetHandleByUUID", (kind + uuid).c_str(), &found) ? found : nullptr;
  };
  device_ = find("GPU-");
  instance_ = device_ == nullptr ? find("MIG-") : nullptr;
  // A MIG instance has no sensors of its own.
  if (instance_ != nullptr) call("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", instance_, &device_);
}

// They are only counted, since a container does not know its own by the host's number for it.
std::optional<unsigned> NvidiaSensors::count_processes() const {
  struct Process {
    unsigned id;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
  };
  std::array<Process, 256> processes{};
  unsigned count = processes.size();
  void* own = instance_ != nullptr ? instance_ : device_;
  if (own == nullptr ||
      !call("nvmlDeviceGetComputeRunningProcesses_v3", own, &count, static_cast<void*>(processes.data())))
    return std::nullopt;
  return count;
}

void NvidiaSensors::sample() {
  const auto keep_lowest = [&](std::optional<unsigned>& lowest, int clock) {
    if (const auto now = read("nvmlDeviceGetClockInfo", clock)) lowest = std::min(*now, lowest.value_or(*now));
  };
  keep_lowest(lowest_clock_, kMultiprocessorClock);
  keep_lowest(lowest_memory_clock_, kMemoryClock);
  highest_temperature_ = std::max(highest_temperature_, read("nvmlDeviceGetTemperature", kDieTemperature));
  most_processes_ = std::max(most_processes_, count_processes());
  if (const auto now = read<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons")) {
    reasons_ = reasons_.value_or(0) | *now;
  }
}

Facts NvidiaSensors::summary() const {
  Facts facts;
  const auto add = [&](const char* name, std::optional<unsigned> value, unsigned divisor = 1) {
    if (value) facts.emplace_back(name, std::int64_t{*value / divisor});
  };
  add("clock_mhz", lowest_clock_);
  add("max_clock_mhz", read("nvmlDeviceGetMaxClockInfo", kMultiprocessorClock));
  add("memory_clock_mhz", lowest_memory_clock_);
  add("temperature_celsius", highest_temperature_);
  add("power_limit_watts", read("nvmlDeviceGetEnforcedPowerLimit"), 1000);
  add("processes", most_processes_);
  if (reasons_) facts.emplace_back("throttle_reasons", names_of(*reasons_));
  if (instance_ != nullptr)
    facts.emplace_back("sensors_of", std::string("the whole GPU, of which this is a MIG instance"));
  std::array<char, 80> driver{};
  if (device_ != nullptr && call("nvmlSystemGetDriverVersion", driver.data(), unsigned{driver.size()})) {
    facts.emplace_back("nvidia_driver", std::string(driver.data()));
  }
  return facts;
}

bool NvidiaSensors::was_throttled() const {
  return std::ranges::any_of(
      kReasons, [&](const Reason& reason) { return reason.throttles && (reasons_.value_or(0) & reason.bit) != 0; });
}

std::optional<double> NvidiaSensors::joules() const {
  const auto millijoules = read<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption");
  if (!millijoules) return std::nullopt;
  return static_cast<double>(*millijoules) / 1000;
}

}  // namespace amasia
