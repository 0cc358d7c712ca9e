#include "core/devices/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"
#include "core/host/stopwatch.hpp"
#include "core/text/format.hpp"

namespace amasia {
namespace {

void check_transfer(const Surface& host, const Surface& device) {
  check_layout(host);
  if (host.batch_size() != device.batch_size()) {
    throw InputError(fmt::format("the host image is {}, but the device image is {}", format_size(host.batch_size()),
                                 format_size(device.batch_size())));
  }
}

/// Calls `copy(from, to)` with single images: one tall one if it can, and otherwise each frame.
template <class Copy>
void copy_frames(Surface from, Surface to, const Copy& copy) {
  if (!is_stacked(from) || !is_stacked(to)) {
    for (std::size_t i = 0; i < from.frames; ++i) copy(select_frames(from, i, 1), select_frames(to, i, 1));
    return;
  }
  from.size.rows = to.size.rows = from.size.rows * from.frames;
  from.frames = to.frames = 1;
  copy(from, to);
}

}  // namespace

namespace detail {

Runtime::Runtime(DeviceInfo info, Implementations implementations)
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

OwnedSurface Runtime::allocate_image(BatchSize size, std::size_t sample_bytes, Packing packing) {
  const std::size_t cols = size.frame.cols;
  const std::size_t stride = packing == Packing::packed ? cols : best_pitch(cols * sample_bytes) / sample_bytes;
  const Memory memory = allocate(size.frames * size.frame.rows * stride * sample_bytes);
  Surface surface = surface_in(memory.get(), 0, sample_bytes, size, stride, size.frame.rows * stride);
  surface.owner = this;
  return {nullptr, memory, surface};
}

void Runtime::upload(const Surface& from, const Surface& to) {
  copy_frames(from, to, [&](const Surface& source, const Surface& target) { upload_rows(source, target); });
}

void Runtime::download(const Surface& from, const Surface& to) {
  copy_frames(from, to, [&](const Surface& source, const Surface& target) { download_rows(source, target); });
}

OwnedSurface allocate_surface(const std::shared_ptr<Runtime>& runtime, BatchSize size, std::size_t sample_bytes) {
  check_batch_size(size);
  OwnedSurface owned = runtime->allocate_image(size, sample_bytes);
  owned.runtime = runtime;
  clear_padding(*runtime, owned.surface);
  return owned;
}

void upload(Runtime& runtime, const Surface& from, const Surface& to) {
  check_transfer(from, to);
  runtime.upload(from, to);
  runtime.synchronize();
}

void download(Runtime& runtime, const Surface& from, const Surface& to) {
  check_transfer(to, from);
  if (frames_overlap(to)) throw InputError("the frames to download into overlap each other");
  runtime.download(from, to);
  runtime.synchronize();
}

}  // namespace detail

const std::shared_ptr<Runtime>& Device::runtime() const {
  return runtime_ ? runtime_ : throw InputError("the device has been moved from");
}

const DeviceInfo& Device::info() const { return runtime()->info(); }

void Device::synchronize() const { runtime()->synchronize(); }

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
  if (image.row_bytes() % 16 != 0) runtime.fill(image.memory, 0, image.frames * image.size.rows * image.pitch);
}

Memory upload_bytes(Runtime& runtime, std::span<const std::byte> bytes) {
  const Size size{1, bytes.size()};
  const OwnedSurface row = runtime.allocate_image(size, 1);
  detail::upload(runtime, detail::host_surface(ImageView<const std::byte>{bytes.data(), size, size.cols}), row.surface);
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
  const auto address = reinterpret_cast<std::uintptr_t>(surface.memory);
  if (surface.owner->handles_are_addresses() && address % surface.sample_bytes != 0) {
    throw InputError(
        fmt::format("the image's address must be a multiple of {}, the size of its samples", surface.sample_bytes));
  }
  return surface;
}

}  // namespace amasia
