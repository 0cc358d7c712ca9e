#include "harness/sensors/energy.hpp"

#include <chrono>
#include <cstdint>
#include <fstream>
#include <future>
#include <thread>
#include <vector>

#include "core/host/processor.hpp"
#include "core/host/stopwatch.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

/// One package's counter, in microjoules. It starts again from 0 every few minutes.
struct Package {
  fs::path folder;
  std::uint64_t last = 0;
  std::uint64_t wrapped = 0;

  std::optional<double> joules() {
    std::uint64_t now = 0;
    std::uint64_t range = 0;
    if (!(std::ifstream(folder / "energy_uj") >> now) || !(std::ifstream(folder / "max_energy_range_uj") >> range)) {
      return std::nullopt;
    }
    if (now < last) wrapped += range;
    last = now;
    return static_cast<double>(wrapped + now) / 1e6;
  }
};

struct Reading {
  double seconds;
  double joules;
};

void sleep_for(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

/// Waits for the counter to move, which is the one moment when it is up to date.
std::optional<Reading> next_step(const EnergyCounter& counter, const Stopwatch& clock, double patience) {
  const std::optional<double> before = counter.joules();
  for (const Stopwatch waited; before && waited.elapsed() < patience; sleep_for(0.001)) {
    if (const auto now = counter.joules(); now && *now > *before) return Reading{clock.elapsed(), *now};
  }
  return std::nullopt;
}

std::optional<double> watts_over(const EnergyCounter& counter, const Stopwatch& clock, double seconds) {
  sleep_for(seconds / 3);  // for the clocks and the power to settle
  const std::optional<Reading> first = next_step(counter, clock, seconds);
  if (!first) return std::nullopt;
  sleep_for(seconds * 2 / 3);
  const std::optional<Reading> last = next_step(counter, clock, seconds);
  if (!last) return std::nullopt;
  return (last->joules - first->joules) / (last->seconds - first->seconds);
}

}  // namespace

EnergyCounter nvml_counter(const NvidiaSensors& sensors) {
  return {"NVML", [&] { return sensors.joules(); }};
}

EnergyCounter rapl_counter(const fs::path& powercap) {
  std::vector<Package> packages;
  std::error_code absent;
  for (const fs::directory_entry& zone : fs::directory_iterator(powercap, absent)) {
    // AMD's zones have this name too. Those named intel-rapl-mmio repeat the same packages.
    if (zone.path().filename().string().starts_with("intel-rapl:") &&
        first_line_of(zone.path() / "name").starts_with("package")) {
      packages.push_back({zone.path()});
    }
  }
  return {"RAPL", [packages]() mutable {
            std::optional<double> total;
            for (Package& package : packages) {
              const std::optional<double> own = package.joules();
              if (!own) return own;
              total = total.value_or(0) + *own;
            }
            return total;
          }};
}

Energy measure_energy(const EnergyCounter& counter, const std::function<void(int count)>& run, std::size_t frames,
                      double seconds) {
  if (!counter.joules())
    return {counter.source, "no " + counter.source + " energy counter can be read for this device"};

  // Long bursts keep a GPU from waiting for the host between them.
  constexpr double kBurstSeconds = 0.02;
  int burst = 1;
  for (Stopwatch burst_clock; burst < 1 << 16; burst *= 2) {
    run(burst);
    if (burst_clock.lap() > kBurstSeconds) break;
  }

  const Stopwatch clock;
  auto meter = std::async(std::launch::async, [&] { return watts_over(counter, clock, seconds); });
  double images = 0;
  do {
    run(burst);
    images += burst * static_cast<double>(frames);
  } while (meter.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
  const double seconds_per_image = clock.elapsed() / images;

  const std::optional<double> watts = meter.get();
  if (!watts) return {counter.source, "the " + counter.source + " energy counter did not move"};
  return {counter.source, "", *watts, *watts * seconds_per_image};
}

}  // namespace amasia
