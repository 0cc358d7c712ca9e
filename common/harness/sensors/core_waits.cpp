#include "harness/sensors/core_waits.hpp"

#include <fstream>

namespace amasia {

CoreWaits::CoreWaits(std::filesystem::path threads) : threads_(std::move(threads)), before_(seconds_waited()) {}

CoreWaits::Waits CoreWaits::seconds_waited() const {
  Waits waits;
  std::error_code absent;
  for (const std::filesystem::path& thread : std::filesystem::directory_iterator(threads_, absent)) {
    double running = 0;
    if (double waiting = 0; std::ifstream(thread / "schedstat") >> running >> waiting) waits[thread] = waiting / 1e9;
  }
  return waits;
}

std::optional<double> CoreWaits::waiting_threads() const {
  if (before_.empty()) return std::nullopt;
  double waited = 0;
  for (const auto& [thread, seconds] : seconds_waited()) {
    waited += seconds - (before_.contains(thread) ? before_.at(thread) : 0);
  }
  return waited / clock_.elapsed();
}

}  // namespace amasia
