#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "amasia/batch.hpp"
#include "amasia/samples.hpp"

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

/// Frames of any sample type, in the memory of `owner`, or of the host if that is null. Distances are in bytes.
struct Surface {
  const Runtime* owner = nullptr;
  void* memory = nullptr;
  std::size_t offset = 0;
  std::size_t pitch = 0;
  SampleType type;
  Size size;  ///< of a frame
  std::size_t frames = 1;
  std::size_t frame_pitch = 0;
  // What kernels may do. Only OpenCL has buffers that forbid either.
  bool is_readable = true;
  bool is_writable = true;

  [[nodiscard]] BatchSize batch_size() const { return {frames, size}; }
  [[nodiscard]] std::size_t row_bytes() const { return size.cols * type.bytes; }
  /// From the first pixel to the end of the last.
  [[nodiscard]] std::size_t span_bytes() const {
    return (frames - 1) * frame_pitch + (size.rows - 1) * pitch + row_bytes();
  }
};

/// Stops at the largest size, so that an absurd stride is refused and does not wrap round.
constexpr std::size_t in_bytes(std::size_t samples, std::size_t sample_bytes) {
  constexpr std::size_t kLargest = ~std::size_t{0};
  return samples > kLargest / sample_bytes ? kLargest : samples * sample_bytes;
}

inline Surface surface_in(void* memory, std::size_t offset, SampleType type, BatchSize size, std::size_t stride,
                          std::size_t frame_stride) {
  return {.memory = memory,
          .offset = in_bytes(offset, type.bytes),
          .pitch = in_bytes(stride, type.bytes),
          .type = type,
          .size = size.frame,
          .frames = size.frames,
          .frame_pitch = size.frames > 1 ? in_bytes(frame_stride, type.bytes) : 0};
}

template <class T>
Surface host_surface(BatchView<T> batch) {
  return surface_in(const_cast<std::remove_const_t<T>*>(batch.data), 0, SampleType::of<T>(), batch.size, batch.stride,
                    batch.frame_stride);
}

template <class T>
Surface host_surface(ImageView<T> image) {
  return host_surface(BatchView<T>(image.data, image.size, image.stride, 0));
}

struct OwnedSurface {
  std::shared_ptr<Runtime> runtime;
  std::shared_ptr<void> memory;
  Surface surface;
};

OwnedSurface allocate_surface(const std::shared_ptr<Runtime>& runtime, BatchSize size, SampleType type);
Surface crop(const Surface& surface, std::size_t top, std::size_t left, Size size);
Surface select_frames(const Surface& surface, std::size_t first, std::size_t count);
// These wait.
void upload(Runtime& runtime, const Surface& from, const Surface& to);
void download(Runtime& runtime, const Surface& from, const Surface& to);
}  // namespace detail

/// Pixels on a device that somebody else owns: a DeviceImage, or the memory given to a backend's view().
template <class T>
class DeviceView {
 public:
  explicit DeviceView(const detail::Surface& surface) : surface_(surface) {}

  /// Of one frame.
  [[nodiscard]] Size size() const { return surface_.size; }
  [[nodiscard]] BatchSize batch_size() const { return surface_.batch_size(); }
  [[nodiscard]] const detail::Surface& surface() const { return surface_; }

  /// The rectangle of `size` whose first pixel is at row `top` and column `left`, in every frame.
  [[nodiscard]] DeviceView crop(std::size_t top, std::size_t left, Size size) const {
    return DeviceView(detail::crop(surface_, top, left, size));
  }

  /// `count` of the frames, from number `first` on.
  [[nodiscard]] DeviceView frames(std::size_t first, std::size_t count = 1) const {
    return DeviceView(detail::select_frames(surface_, first, count));
  }

  template <std::same_as<const T> Const>
  operator DeviceView<Const>() const {
    return DeviceView<Const>(surface_);
  }

 private:
  detail::Surface surface_;
};

/// A shared handle to an open device and its own in-order queue. Use it, with its plans, images and queues, from one
/// thread at a time. Devices that were opened separately are independent, on the same hardware too.
class Device {
 public:
  explicit Device(std::shared_ptr<detail::Runtime> runtime) : runtime_(std::move(runtime)) {}

  [[nodiscard]] const DeviceInfo& info() const;

  /// Waits for all the work on this device's own queue.
  void synchronize() const;

  [[nodiscard]] const std::shared_ptr<detail::Runtime>& runtime() const;

 private:
  std::shared_ptr<detail::Runtime> runtime_;
};

/// A move-only image or batch in a device's memory, with rows aligned for the widest loads. It keeps its device open.
/// Using one that has been moved from throws InputError.
template <class T>
class DeviceImage {
 public:
  /// The pixels start out undefined.
  DeviceImage(const Device& device, BatchSize size)
      : owned_(detail::allocate_surface(device.runtime(), size, SampleType::of<T>())) {}
  DeviceImage(const Device& device, Size size) : DeviceImage(device, BatchSize(size)) {}
  DeviceImage(const Device& device, BatchView<const T> pixels) : DeviceImage(device, pixels.size) { upload(pixels); }
  DeviceImage(const Device& device, ImageView<const T> pixels) : DeviceImage(device, pixels.size) { upload(pixels); }

  DeviceImage(const DeviceImage&) = delete;
  DeviceImage& operator=(const DeviceImage&) = delete;
  DeviceImage(DeviceImage&&) noexcept = default;
  DeviceImage& operator=(DeviceImage&&) noexcept = default;
  ~DeviceImage() = default;

  /// Of one frame.
  [[nodiscard]] Size size() const { return owned_.surface.size; }
  [[nodiscard]] BatchSize batch_size() const { return owned_.surface.batch_size(); }
  [[nodiscard]] DeviceView<T> view() { return DeviceView<T>(owned().surface); }
  [[nodiscard]] DeviceView<const T> view() const { return DeviceView<const T>(owned().surface); }
  operator DeviceView<T>() { return view(); }
  operator DeviceView<const T>() const { return view(); }

  /// Transfers follow the work already given to the device, and are complete on return.
  void upload(ImageView<const T> from) { detail::upload(*owned().runtime, detail::host_surface(from), owned_.surface); }
  void upload(BatchView<const T> from) { detail::upload(*owned().runtime, detail::host_surface(from), owned_.surface); }
  void download(ImageView<T> to) const { detail::download(*owned().runtime, owned_.surface, detail::host_surface(to)); }
  void download(BatchView<T> to) const { detail::download(*owned().runtime, owned_.surface, detail::host_surface(to)); }
  /// For one image. A batch goes into a BatchView.
  [[nodiscard]] Image<T> download() const {
    Image<T> image(size());
    download(image.view());
    return image;
  }

 private:
  [[nodiscard]] const detail::OwnedSurface& owned() const {
    return owned_.runtime ? owned_ : throw InputError("the device image has been moved from");
  }

  detail::OwnedSurface owned_;
};

}  // namespace amasia
