#include "core/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace amasia {
namespace {

void check_layout(const Surface& surface) {
  check_size(surface.size);
  if (surface.memory == nullptr) throw InputError("the image has no memory");
  constexpr std::size_t kLongestPitch = (std::size_t{1} << 31) - 1;
  if (surface.pitch > kLongestPitch) throw InputError("the image's rows must be less than 2 GiB apart");
  if (surface.pitch < surface.row_bytes()) {
    throw InputError(fmt::format("the image's stride, {}, is less than its {} columns",
                                 surface.pitch / surface.sample_bytes, surface.size.cols));
  }
}

void check_transfer(const Surface& host, const Surface& device) {
  check_layout(host);
  if (host.size != device.size) {
    throw InputError(fmt::format("the host image is {}x{}, but the device image is {}x{}", host.size.rows,
                                 host.size.cols, device.size.rows, device.size.cols));
  }
}

}  // namespace

namespace detail {

Runtime::Runtime(DeviceInfo info, std::vector<Implementation> implementations)
    : info_(std::move(info)), implementations_(std::move(implementations)) {}

std::size_t Runtime::best_pitch(std::size_t row_bytes) const {
  constexpr std::size_t kWidestLoad = 16;
  const std::size_t line = info_.is_gpu ? 128 : 64;
  if (row_bytes < line) return round_up(row_bytes, kWidestLoad);
  const std::size_t pitch = round_up(row_bytes, line);
  // On a CPU, rows a multiple of 4 KiB apart compete for the same few cache sets.
  return !info_.is_gpu && pitch % 4096 == 0 ? pitch + line : pitch;
}

Memory Runtime::allocate(std::size_t bytes) {
  const Stopwatch clock;
  Memory memory = allocate_memory(bytes);
  allocations_.bytes += bytes;
  allocations_.seconds += clock.elapsed();
  return memory;
}

std::string Runtime::describe_allocation(std::size_t bytes) const {
  return fmt::format("allocate another {} of the device's {}", format_bytes(bytes), format_bytes(info_.memory_bytes));
}

OwnedSurface Runtime::allocate_image(Size size, std::size_t sample_bytes) {
  const std::size_t pitch = best_pitch(size.cols * sample_bytes);
  const Memory memory = allocate(pitch * size.rows);
  return {nullptr, memory, {this, memory.get(), 0, pitch, sample_bytes, size}};
}

OwnedSurface allocate_surface(const std::shared_ptr<Runtime>& runtime, Size size, std::size_t sample_bytes) {
  check_size(size);
  OwnedSurface owned = runtime->allocate_image(size, sample_bytes);
  owned.runtime = runtime;
  clear_padding(*runtime, owned.surface);
  return owned;
}

Surface crop(const Surface& surface, std::size_t top, std::size_t left, Size size) {
  check_size(size);
  const Size whole = surface.size;
  if (top >= whole.rows || left >= whole.cols || size.rows > whole.rows - top || size.cols > whole.cols - left) {
    throw InputError(fmt::format("a {}x{} rectangle at row {}, column {} does not fit in the {}x{} image", size.rows,
                                 size.cols, top, left, whole.rows, whole.cols));
  }
  Surface part = surface;
  part.offset += top * surface.pitch + left * surface.sample_bytes;
  part.size = size;
  return part;
}

void upload(Runtime& runtime, const Surface& from, const Surface& to) {
  check_transfer(from, to);
  runtime.upload(from, to);
  runtime.synchronize();
}

void download(Runtime& runtime, const Surface& from, const Surface& to) {
  check_transfer(to, from);
  runtime.download(from, to);
  runtime.synchronize();
}

}  // namespace detail

const DeviceInfo& Device::info() const { return runtime_->info(); }

void Device::synchronize() const { runtime_->synchronize(); }

DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, std::optional<int> index) {
  if (!index) {
    const auto gpu = std::ranges::find_if(devices, &DeviceInfo::is_gpu);
    return gpu != devices.end() ? *gpu : devices.front();
  }
  const auto chosen = std::ranges::find(devices, *index, &DeviceInfo::index);
  if (chosen == devices.end()) {
    throw DeviceError(fmt::format("{} has no device {}: its devices are numbered from 0 to {}", devices.front().backend,
                                  *index, devices.size() - 1));
  }
  return *chosen;
}

void clear_padding(Runtime& runtime, const Surface& image) {
  if (image.row_bytes() % 16 != 0) runtime.fill(image.memory, 0, image.pitch * image.size.rows);
}

Memory upload_floats(Runtime& runtime, std::span<const float> values) {
  const Size size{1, values.size()};
  const OwnedSurface row = runtime.allocate_image(size, sizeof(float));
  detail::upload(runtime, detail::host_surface(ImageView<const float>{values.data(), size, size.cols}), row.surface);
  return row.memory;
}

void check_backend(const Device& device, const std::string& backend) {
  if (device.info().backend != backend) {
    throw InputError(fmt::format("this needs a device of {}, not of {}", backend, device.info().backend));
  }
}

Surface adopt(const Device& device, const std::string& backend, Surface surface) {
  check_backend(device, backend);
  check_layout(surface);
  surface.owner = device.runtime().get();
  return surface;
}

}  // namespace amasia
