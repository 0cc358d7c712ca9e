#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "amasia/image.hpp"

namespace amasia {

struct DeviceInfo {
  std::string backend;  ///< "cuda", "opencl" or "openmp"
  int index = 0;        ///< what the backend's open() takes
  std::string name;
  std::string driver;
  bool is_gpu = false;
  std::size_t memory_bytes = 0;
  std::size_t cache_bytes = 0;  ///< the last-level cache
  int compute_units = 0;        ///< multiprocessors, or hardware threads
  int threads = 0;              ///< how many OpenMP runs on; 0 in the other backends
  std::string uuid{};           ///< the same for a GPU in every backend and process; empty if its driver has none
};

namespace detail {
class Runtime;

/// An image of any sample type, in the memory of `owner`, or of the host if that is null. Distances are in bytes.
struct Surface {
  const Runtime* owner = nullptr;
  void* memory = nullptr;
  std::size_t offset = 0;
  std::size_t pitch = 0;
  std::size_t sample_bytes = 0;
  Size size;

  [[nodiscard]] std::size_t row_bytes() const { return size.cols * sample_bytes; }
};

template <class T>
Surface host_surface(ImageView<T> image) {
  return {nullptr, const_cast<std::remove_const_t<T>*>(image.data), 0, image.stride * sizeof(T), sizeof(T), image.size};
}

struct OwnedSurface {
  std::shared_ptr<Runtime> runtime;
  std::shared_ptr<void> memory;
  Surface surface;
};

OwnedSurface allocate_surface(const std::shared_ptr<Runtime>& runtime, Size size, std::size_t sample_bytes);
Surface crop(const Surface& surface, std::size_t top, std::size_t left, Size size);
void upload(Runtime& runtime, const Surface& from, const Surface& to);
void download(Runtime& runtime, const Surface& from, const Surface& to);
}  // namespace detail

/// Pixels on a device that somebody else owns: a DeviceImage, or the memory given to a backend's view().
template <class T>
class DeviceView {
 public:
  explicit DeviceView(const detail::Surface& surface) : surface_(surface) {}

  [[nodiscard]] Size size() const { return surface_.size; }
  [[nodiscard]] const detail::Surface& surface() const { return surface_; }

  /// The rectangle of `size` whose first pixel is at row `top` and column `left`.
  [[nodiscard]] DeviceView crop(std::size_t top, std::size_t left, Size size) const {
    return DeviceView(detail::crop(surface_, top, left, size));
  }

  template <std::same_as<const T> Const>
  operator DeviceView<Const>() const {
    return DeviceView<Const>(surface_);
  }

 private:
  detail::Surface surface_;
};

/// A shared handle to an open device and its one in-order queue. Use it, with its plans and images, from one thread at
/// a time. Devices that were opened separately are independent, on the same hardware too.
class Device {
 public:
  explicit Device(std::shared_ptr<detail::Runtime> runtime) : runtime_(std::move(runtime)) {}

  [[nodiscard]] const DeviceInfo& info() const;

  /// Waits for all the work given to this device.
  void synchronize() const;

  [[nodiscard]] const std::shared_ptr<detail::Runtime>& runtime() const { return runtime_; }

 private:
  std::shared_ptr<detail::Runtime> runtime_;
};

/// A move-only image in a device's memory, with rows aligned for the widest loads. It keeps its device open.
template <class T>
class DeviceImage {
 public:
  /// The pixels start out undefined.
  DeviceImage(const Device& device, Size size) : owned_(detail::allocate_surface(device.runtime(), size, sizeof(T))) {}
  DeviceImage(const Device& device, ImageView<const T> pixels) : DeviceImage(device, pixels.size) { upload(pixels); }

  DeviceImage(const DeviceImage&) = delete;
  DeviceImage& operator=(const DeviceImage&) = delete;
  DeviceImage(DeviceImage&&) noexcept = default;
  DeviceImage& operator=(DeviceImage&&) noexcept = default;
  ~DeviceImage() = default;

  [[nodiscard]] Size size() const { return owned_.surface.size; }
  [[nodiscard]] DeviceView<T> view() { return DeviceView<T>(owned_.surface); }
  [[nodiscard]] DeviceView<const T> view() const { return DeviceView<const T>(owned_.surface); }
  operator DeviceView<T>() { return view(); }
  operator DeviceView<const T>() const { return view(); }

  /// Transfers follow the work already given to the device, and are complete on return.
  void upload(ImageView<const T> from) { detail::upload(*owned_.runtime, detail::host_surface(from), owned_.surface); }
  void download(ImageView<T> to) const { detail::download(*owned_.runtime, owned_.surface, detail::host_surface(to)); }
  [[nodiscard]] Image<T> download() const {
    Image<T> image(size());
    download(image.view());
    return image;
  }

 private:
  detail::OwnedSurface owned_;
};

}  // namespace amasia
