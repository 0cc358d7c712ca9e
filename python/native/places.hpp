// Where a call runs: on some of the host's threads, or on a caller's CUDA stream.

#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "amasia/device.hpp"

namespace amasia::python {

/// Calls with equal ones can share a plan, since they run one after another.
struct PlaceKey {
  std::optional<int> cuda_device;
  std::uint64_t queue = 0;  ///< the number of threads, or the identity of a stream or of a graph's capture
  std::uintptr_t captured_stream = 0;
  bool is_captured = false;

  friend bool operator==(const PlaceKey&, const PlaceKey&) = default;
};

/// One on a caller's stream lasts for one call, on that call's thread.
class Place {
 public:
  Place() = default;
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  virtual ~Place() = default;

  [[nodiscard]] virtual PlaceKey key() const = 0;
  [[nodiscard]] virtual Device open() const = 0;
  /// All use of the device goes through here.
  virtual void run(const std::function<void()>& work) const { work(); }
  /// Waits for the queued work, or throws openmp::Interrupted.
  virtual void wait() const {}
  /// Only during a capture. The returned pointer expires when the graph, and all that was made from it, is gone.
  [[nodiscard]] virtual std::weak_ptr<void> life_of_graph() const { return {}; }
};

int threads_or_default(std::optional<int> threads);

std::unique_ptr<Place> on_host(std::optional<int> threads);
std::unique_ptr<Place> on_cuda(int device, std::uintptr_t stream);
/// For host arrays, on a stream of its own. Without a number, it is the thread's current device.
std::unique_ptr<Place> through_cuda(std::optional<int> device);

/// Calls `place.run(work)` without the GIL, and gives what that threw. A signal's handler that raises ends the work on
/// the host, and leaves its own exception set.
std::exception_ptr try_without_gil(const Place& place, const std::function<void()>& work);
/// Throws such a handler's exception, or else the failure, if there is either.
void throw_any(const std::exception_ptr& failure);

}  // namespace amasia::python
