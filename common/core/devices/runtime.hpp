#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amasia/device.hpp"
#include "core/devices/surfaces.hpp"
#include "core/planning/work_shapes.hpp"
#include "core/plans/pipeline.hpp"
#include "core/text/facts.hpp"

namespace amasia {

using detail::OwnedSurface;
using detail::Runtime;

/// Owns an allocation. get() is the backend's own handle: an address, or a cl_mem.
using Memory = std::shared_ptr<void>;
using Work = std::function<void()>;

enum class Packing : std::uint8_t {
  padded,  ///< rows start on aligned addresses
  packed,  ///< there are no gaps, as in NumPy
};

/// All that a backend provides for an open device. Work is queued in order, and may finish after the call returns.
class detail::Runtime {
 public:
  Runtime(DeviceInfo info, Implementations implementations);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  virtual ~Runtime() = default;

  /// Host memory from which transfers run at full speed.
  virtual Memory allocate_pinned(std::size_t bytes) = 0;
  virtual void fill(void* memory, std::uint8_t value, std::size_t bytes) = 0;
  /// The device's fastest copy, which is the roofline. `bytes` is a multiple of 1 MiB, here and in read().
  virtual void copy(void* from, void* to, std::size_t bytes) = 0;
  /// Reads memory that fill() has set, for no other purpose than to displace what the caches hold.
  virtual void read(void* memory, std::size_t bytes) = 0;
  /// Queues the regions back to back, waits for them, and returns the seconds that each took on the device.
  virtual std::vector<double> time(std::span<const Work> regions) = 0;
  virtual void synchronize() = 0;

  /// True if the device computes on host images, so that its users transfer nothing.
  [[nodiscard]] virtual bool is_host() const { return false; }
  [[nodiscard]] virtual bool handles_are_addresses() const { return true; }
  /// Calls `body(index)` on each of the info().threads host threads that run plans. The caller is number 0.
  virtual void on_each_thread(const std::function<void(std::size_t index)>& /*body*/) {}
  /// What a result should record about this device beyond its DeviceInfo.
  [[nodiscard]] virtual Facts facts() const { return {}; }
  /// The kernel path of a pipeline that names none.
  [[nodiscard]] virtual std::string usual_path() const { return "compiled loops"; }
  // These two are for a Backend that is tunable.
  /// Applies to the plans that are made from now on. Throws InputError for a tuning that does not suit the device.
  virtual void configure(const KernelOptions& /*options*/) {}
  /// What the last plan with a work shape had to choose from.
  [[nodiscard]] virtual std::optional<ShapeChoices> last_choices() const { return std::nullopt; }
  /// The distance in bytes at which rows of this length are best laid out.
  [[nodiscard]] std::size_t best_pitch(std::size_t row_bytes) const;

  Memory allocate(std::size_t bytes);
  /// For backends whose handles are addresses.
  template <class T>
  std::shared_ptr<T> allocate_array(std::size_t count) {
    return std::static_pointer_cast<T>(allocate(count * sizeof(T)));
  }
  /// Frames that a plan keeps for itself.
  OwnedSurface allocate_image(BatchSize size, std::size_t sample_bytes, Packing packing = Packing::padded);

  void upload(const Surface& from, const Surface& to);
  void download(const Surface& from, const Surface& to);

  /// Running totals of allocate(), from which the harness learns a plan's scratch size and set-up cost.
  struct Allocations {
    std::size_t bytes = 0;
    double seconds = 0;
  };
  [[nodiscard]] Allocations allocations() const { return allocations_; }
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] Implementations& implementations() { return implementations_; }

 protected:
  virtual Memory allocate_memory(std::size_t bytes) = 0;
  // Each of these surfaces is one image, of any height.
  virtual void upload_rows(const Surface& from, const Surface& to) = 0;
  virtual void download_rows(const Surface& from, const Surface& to) = 0;
  /// Completes "could not ..." where allocate_memory() fails.
  [[nodiscard]] std::string describe_allocation(std::size_t bytes) const;

 private:
  DeviceInfo info_;
  Implementations implementations_;
  Allocations allocations_;
};

inline constexpr int kMostThreads = 4096;

/// How the tools reach a backend without naming it.
struct Backend {
  std::string name;
  /// Throws DeviceError, with the reason, where there is no device.
  std::function<std::vector<DeviceInfo>()> devices;
  std::function<Implementations()> implementations;
  /// Without an index, the first GPU. Only OpenMP takes a thread count.
  std::function<Device(std::optional<int> index, std::optional<int> threads)> open;
  bool is_tunable = false;      ///< its devices take KernelOptions
  bool has_own_kernel = false;  ///< it offers a user's kernel in place of ours
};

/// The device that `index` selects: without one, the first GPU, or else the first device.
DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, std::optional<int> index);

/// Wide loads read, and then ignore, a few bytes past a row's end. Clearing a new image keeps memory checkers quiet.
void clear_padding(Runtime& runtime, const Surface& image);

/// Throws InputError unless the device belongs to the named backend.
void check_backend(const Device& device, const std::string& backend);

template <class BackendRuntime>
BackendRuntime& runtime_of(const Device& device, const std::string& backend) {
  check_backend(device, backend);
  return static_cast<BackendRuntime&>(*device.runtime());
}

/// Checks a caller's own memory, and marks it as belonging to a device of the named backend.
Surface adopt(const Device& device, const std::string& backend, Surface surface);

/// Waits for the device, and returns the one sample of a 1x1 image.
template <class T>
T read_value(Runtime& runtime, const Surface& surface) {
  T value{};
  detail::download(runtime, surface, detail::host_surface(ImageView<T>{&value, {1, 1}, 1}));
  return value;
}

// Copies in the device's memory.
Memory upload_bytes(Runtime& runtime, std::span<const std::byte> bytes);
inline Memory upload_floats(Runtime& runtime, std::span<const float> values) {
  return upload_bytes(runtime, std::as_bytes(values));
}

// These are for backends whose handles are addresses.

/// The first frame.
template <class T>
ImageView<T> view_of(const Surface& surface) {
  void* first = static_cast<std::byte*>(surface.memory) + surface.offset;
  return {static_cast<T*>(first), surface.size, surface.pitch / sizeof(T)};
}

template <class T>
BatchView<T> batch_of(const Surface& surface) {
  const ImageView<T> first = view_of<T>(surface);
  return {first.data, surface.batch_size(), first.stride, surface.frame_pitch / sizeof(T)};
}

}  // namespace amasia
