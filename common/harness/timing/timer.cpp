#include "harness/timing/timer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>
#include <thread>

#include "amasia/error.hpp"
#include "core/host/stopwatch.hpp"

namespace amasia {
namespace {

// How far two sound clocks may differ: in rate, and in seconds.
constexpr double kDrift = 0.02;
constexpr double kTick = 20e-6;

}  // namespace

Timer::Timer(Instruments& instruments) : instruments_(instruments), runtime_(instruments.runtime()) {
  if (runtime_.is_host()) return;
  try {
    check_against_a_wait([] {});
    if (fault_.empty()) return;
    // A driver may stamp a marker with the time of the last real command, which does no harm around real work.
    fault_.clear();
    constexpr std::size_t kBytes = 64;
    const Memory memory = runtime_.allocate(kBytes);
    check_against_a_wait([&] { runtime_.queue().fill(memory.get(), 0, kBytes); });
  } catch (const DeviceError& error) {
    runtime_.queue().synchronize();  // throws if it is the device that has failed, and not only its timer
    fault_ = fmt::format("the device's timer cannot be read: {}", error.what());
  }
}

// The region holds a wait, and the call holds the region, so a true reading lies between their lengths. A busy host
// only sets those further apart.
void Timer::check_against_a_wait(const Work& beside) {
  constexpr int kMostAttempts = 5;
  double waited = 0;
  const std::array<Work, 1> region = {[&] {
    runtime_.queue().synchronize();
    const Stopwatch wait;
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
    waited = wait.elapsed();
    beside();
  }};
  for (int attempt = 0; attempt < kMostAttempts && fault_.empty(); ++attempt) {
    const Stopwatch call;
    beside();
    const std::vector<double> readings = instruments_.time(region);
    const double called = call.elapsed();
    check(readings, waited, called);
    if (called < waited * (1 + kDrift)) return;
  }
}

void Timer::check(const std::vector<double>& readings, double least, double most) {
  const double total = std::accumulate(readings.begin(), readings.end(), 0.0);
  if (std::ranges::any_of(readings, [](double seconds) { return seconds < 0; })) {
    fault_ = "the device's timer ran backwards";
  } else if (const bool fits =
                 total > 0 && total >= least * (1 - kDrift) - kTick && total <= most * (1 + kDrift) + kTick;
             !fits) {
    fault_ = fmt::format("the device's timer read {:.3g} s where the host's read {:.3g} s", total, most);
  }
}

std::vector<double> Timer::time(std::span<const Work> regions) {
  if (!fault_.empty()) return time_on_host(regions);
  const Stopwatch call;
  std::vector<double> readings = instruments_.time(regions);
  if (!runtime_.is_host()) check(readings, 0, call.elapsed());
  return readings;
}

std::vector<double> Timer::time_on_host(std::span<const Work> regions) {
  std::vector<double> seconds;
  seconds.reserve(regions.size());
  runtime_.queue().synchronize();
  Stopwatch clock;
  for (const Work& region : regions) {
    region();
    runtime_.queue().synchronize();
    seconds.push_back(clock.lap());
  }
  return seconds;
}

}  // namespace amasia
