#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "amasia/buffer.hpp"
#include "core/devices/device_queue.hpp"
#include "core/plans/pipeline.hpp"

namespace amasia {

using detail::OwnedSurface;
using detail::Runtime;

/// All that a backend provides for an open device.
class detail::Runtime {
 public:
  Runtime(DeviceInfo info, Implementations implementations);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  virtual ~Runtime() = default;

  /// The device's own, on which plans run.
  [[nodiscard]] virtual DeviceQueue& queue() const = 0;
  [[nodiscard]] virtual std::shared_ptr<DeviceQueue> open_queue() const = 0;
  /// For a new plan's first contents, which it waits for.
  [[nodiscard]] virtual DeviceQueue& queue_for_set_up() { return queue(); }

  Memory allocate(std::size_t bytes);
  OwnedSurface allocate_image(BatchSize size, SampleType type, Packing packing = Packing::padded);
  /// Host memory from which transfers run at full speed.
  virtual Memory allocate_pinned(std::size_t bytes) = 0;
  /// Whether those bytes of the host are such memory.
  [[nodiscard]] virtual bool is_pinned(const std::byte* /*first*/, std::size_t /*bytes*/) const { return false; }
  /// Some of an allocation's bytes, with a handle of their own. `offset` keeps them on a multiple of alignment().
  [[nodiscard]] virtual Memory part_of(void* memory, std::size_t offset, std::size_t bytes) const;
  [[nodiscard]] virtual std::size_t alignment() const { return 256; }
  /// How frames are best laid out, as yet without memory.
  [[nodiscard]] Surface lay_out(BatchSize size, SampleType type, Packing packing = Packing::padded) const;
  /// All that allocate() has ever given. Only so can the memory of a user's own kernel be known.
  [[nodiscard]] std::size_t bytes_allocated() const { return bytes_allocated_; }

  /// True if the device computes on host images, so that its users transfer nothing.
  [[nodiscard]] virtual bool is_host() const { return false; }
  [[nodiscard]] virtual bool handles_are_addresses() const { return true; }
  /// The kernel path of a pipeline that names none.
  [[nodiscard]] virtual std::string usual_path() const { return "compiled loops"; }
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] Implementations& implementations() { return implementations_; }

 protected:
  virtual Memory allocate_memory(std::size_t bytes) = 0;
  /// Completes "could not ..." where allocate_memory() fails.
  [[nodiscard]] std::string describe_allocation(std::size_t bytes) const;

 private:
  DeviceInfo info_;
  Implementations implementations_;
  std::size_t bytes_allocated_ = 0;
};

inline constexpr int kMostThreads = 4096;

/// The device that `index` selects: without one, the first GPU, or else the first device.
DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, std::optional<int> index);

/// Throws InputError unless the device belongs to the named backend.
void check_backend(const Device& device, const std::string& backend);

template <class BackendRuntime>
BackendRuntime& runtime_of(const Device& device, const std::string& backend) {
  check_backend(device, backend);
  return static_cast<BackendRuntime&>(*device.runtime());
}

/// Checks a caller's own memory, and marks it as belonging to a device of the named backend.
Surface adopt(const Device& device, const std::string& backend, Surface surface);
/// The same for bytes, of which a backend's own `adopt` checks the first.
DeviceBuffer adopt_bytes(const Device& device, void* memory, std::size_t bytes,
                         Surface (*adopt)(const Device&, const Surface&));

/// Waits for the device, and returns the one sample of a 1x1 image.
template <class T>
T read_value(Runtime& runtime, const Surface& surface) {
  T value{};
  detail::download(runtime, surface, detail::host_surface(ImageView<T>{&value, {1, 1}, 1}));
  return value;
}

}  // namespace amasia
