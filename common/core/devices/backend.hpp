// What only benchmarks and the tuner need of a backend. A program that uses the library links none of it.

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/devices/runtime.hpp"
#include "core/shared/probe.h"
#include "core/text/facts.hpp"

namespace amasia {

using Work = std::function<void()>;

inline constexpr std::size_t kProbeWords = 3 * 2048;

/// Measures a device, on its own queue.
class Instruments {
 public:
  explicit Instruments(Runtime& runtime) : runtime_(runtime) {}
  Instruments(const Instruments&) = delete;
  Instruments& operator=(const Instruments&) = delete;
  virtual ~Instruments() = default;

  /// The device's fastest copy, which is the roofline. `bytes` is a multiple of 1 MiB, here and in read().
  virtual void copy(void* from, void* to, std::size_t bytes) = 0;
  /// Reads memory that has been filled, for no other purpose than to displace what the caches hold.
  virtual void read(void* memory, std::size_t bytes) = 0;
  /// Queues a probe on `count` words, which is a multiple of kProbeWords. It is spread over all the device's threads.
  virtual void probe(const Probe& probe, void* words, std::size_t count, void* table) = 0;
  /// Queues the regions back to back, waits for them, and returns the seconds that each took on the device.
  virtual std::vector<double> time(std::span<const Work> regions) = 0;
  /// What a result should record about the device beyond its DeviceInfo.
  [[nodiscard]] virtual Facts facts() const { return {}; }
  /// Calls `body(index)` on each of the device's host threads. The caller is number 0.
  virtual void on_each_thread(const std::function<void(std::size_t index)>& /*body*/) {}

  [[nodiscard]] Runtime& runtime() const { return runtime_; }

 private:
  Runtime& runtime_;
};

/// For a backend whose kernels have work shapes.
struct Tunable {
  /// Applies to the plans that are made from now on. Throws InputError for a tuning that does not suit the device.
  void (*configure)(const Device& device, const KernelOptions& options);
  /// For the key that a pipeline gives.
  ShapeChoices (*choices)(const Device& device, const ShapeKey& key);
};

/// How the tools reach a backend without naming it.
struct Backend {
  std::string name;
  /// Throws DeviceError, with the reason, where there is no device.
  std::function<std::vector<DeviceInfo>()> devices;
  std::function<Implementations()> implementations;
  /// Without an index, the first GPU. Only OpenMP takes a thread count.
  std::function<Device(std::optional<int> index, std::optional<int> threads)> open;
  /// The device must outlive them.
  std::function<std::unique_ptr<Instruments>(const Device& device)> instruments;
  std::optional<Tunable> tunable{};
  bool has_own_kernel = false;  ///< it offers a user's kernel in place of ours
};

}  // namespace amasia
