#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "harness/sensors/nvidia_sensors.hpp"

namespace amasia {

/// A hardware counter of energy. It gives nothing if it cannot be read.
struct EnergyCounter {
  std::string source;
  std::function<std::optional<double>()> joules;
};

/// The whole board. `sensors` must outlive the counter.
EnergyCounter nvml_counter(const NvidiaSensors& sensors);
/// All the processor packages together, without the memory modules.
EnergyCounter rapl_counter(const std::filesystem::path& powercap = "/sys/class/powercap");

inline constexpr std::string_view kNotAvailable = "not available: ";

/// Measured, never estimated. It includes what the device would draw at rest.
struct Energy {
  std::string source;
  std::string unavailable{};  ///< why there are no figures, or ""
  double watts = 0;
  double joules_per_image = 0;

  [[nodiscard]] bool is_measured() const { return unavailable.empty(); }
};

/// Keeps the device busy for a little over `seconds`. `run(count)` makes that many executions, of `frames` images
/// each, and waits for them.
Energy measure_energy(const EnergyCounter& counter, const std::function<void(int count)>& run, std::size_t frames,
                      double seconds = 1.5);

}  // namespace amasia
