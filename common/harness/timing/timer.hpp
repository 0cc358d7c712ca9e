#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/devices/backend.hpp"

namespace amasia {

/// Times work on a device: by the device's own timer while that agrees with the host's clock, and otherwise by the
/// host's, which also counts the launches and the waiting.
class Timer {
 public:
  /// Checks the device's timer over a few milliseconds. It gives the device work only if the timer fails without any.
  explicit Timer(Instruments& instruments);

  [[nodiscard]] Instruments& instruments() const { return instruments_; }
  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  /// "device" or "host".
  [[nodiscard]] std::string clock() const { return runtime_.is_host() || !fault_.empty() ? "host" : "device"; }
  /// Why the device's timer is not used, or "".
  [[nodiscard]] const std::string& fault() const { return fault_; }

  /// As Instruments::time(). Call it inside by_one_clock(), since any reading may show the device's timer to be faulty.
  std::vector<double> time(std::span<const Work> regions);

  /// Returns `measure()`, which runs again if the device's timer failed meanwhile.
  template <class Measure>
  auto by_one_clock(const Measure& measure) {
    const bool had_failed = !fault_.empty();
    if (auto measured = measure(); had_failed || fault_.empty()) return measured;
    return measure();
  }

 private:
  void check_against_a_wait(const Work& beside);
  void check(const std::vector<double>& readings, double least, double most);
  std::vector<double> time_on_host(std::span<const Work> regions);

  Instruments& instruments_;
  Runtime& runtime_;
  std::string fault_;
};

}  // namespace amasia
