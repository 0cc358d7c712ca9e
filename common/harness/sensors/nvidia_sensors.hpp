#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/text/facts.hpp"

namespace amasia {

/// An NVIDIA GPU's sensors, through NVML. The library comes with the driver, so it is loaded at run time.
class NvidiaSensors {
 public:
  /// Has no readings if NVML is absent, or does not know the device. Those of a MIG instance are its GPU's.
  explicit NvidiaSensors(const std::string& uuid, const char* library = "libnvidia-ml.so.1");

  /// Takes a reading, and keeps the worst so far.
  void sample();
  /// The clocks, temperature and throttle reasons, as far as the GPU reports them.
  [[nodiscard]] Facts summary() const;
  /// Whether power or heat held the clocks down at any reading.
  [[nodiscard]] bool was_throttled() const;

  /// Whether another process was computing on the GPU, or on this MIG instance, at any reading.
  [[nodiscard]] bool was_shared() const { return most_processes_ > 1U; }
  /// The board's running total, which moves some ten times a second.
  [[nodiscard]] std::optional<double> joules() const;

 private:
  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const;
  template <class Reading = unsigned, class... Selectors>
  std::optional<Reading> read(const char* function, Selectors... selectors) const;

  [[nodiscard]] std::optional<unsigned> count_processes() const;

  void* library_ = nullptr;  ///< never closed, since a GPU runtime may share it
  void* device_ = nullptr;
  void* instance_ = nullptr;  ///< under MIG
  std::optional<unsigned> lowest_clock_;
  std::optional<unsigned> lowest_memory_clock_;
  std::optional<unsigned> highest_temperature_;
  std::optional<unsigned> most_processes_;
  std::optional<std::uint64_t> reasons_;
};

}  // namespace amasia
